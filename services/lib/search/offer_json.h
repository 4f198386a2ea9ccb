#pragma once

#include "common/domain/ranking/rank.h"
#include "common/infra/json/writer.h"

// Offers as the HTTP API and `check --json` show them.
namespace pb::search {

using ranking::Appraisal;
using ranking::Entry;

void write_entry(json::Writer& out, const Entry& entry, Currency currency, UtcTime time);

// An offer before any search has costed it, with its sale, breaks and shipping rates.
void write_listing(json::Writer& out, std::string_view retailer, const Offer& offer, const matching::Title& title,
                   UtcTime observed_at);

// `total` per unit received, to four decimals more than the currency has. The entry must have a total.
Money unit_price(const Entry& entry, Currency currency);

}  // namespace pb::search
