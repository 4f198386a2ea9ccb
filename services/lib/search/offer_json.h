#pragma once

#include "common/domain/ranking/rank.h"
#include "common/infra/json/writer.h"

// Offers as the HTTP API and `check --json` show them.
namespace pb::search {

void write_entry(json::Writer& out, const ranking::Entry& entry, const ranking::Ranking& ranking);
// The same without the braces, for a caller that adds members.
void write_entry_members(json::Writer& out, const ranking::Entry& entry, const ranking::Ranking& ranking);

// An offer before any search has costed it, with its sale, breaks and shipping rates.
void write_listing(json::Writer& out, std::string_view retailer, const Offer& offer, const matching::Title& title,
                   UtcTime observed_at);

// Writes null if there is no amount.
void write_money(json::Writer& out, std::string_view key, const std::optional<Decimal>& amount, Currency currency);
void write_measure(json::Writer& out, const Measure* measure);

// From 0 to 1 with three decimals; empty unless the matcher's model decided.
std::string match_score(const matching::Match& match);
std::vector<std::string_view> caveat_names(const ranking::Entry& entry);

}  // namespace pb::search
