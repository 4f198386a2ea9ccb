#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/domain/offer/offer.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// How people write the fields that are neither prices nor plain text.

// "1200", "1,200", "12.0", "12 pcs"; but not "500 g".
std::optional<std::int64_t> read_count(const Cell& cell);

// The first valid barcode in "'0012345678905" or "ean:…; upc:…".
std::optional<std::string> read_barcode(std::string_view text);

// The first http or https link in the text, made absolute; empty if there is none.
std::string read_link(std::string_view text, const std::string& base_url, bool may_be_list);

// Sets the dates of "start/end", either of which may be missing. False if they cannot be read.
bool read_sale_dates(std::string_view text, Sale& sale);

// Sets availability and stock so that they agree. False if `stock` is there but means nothing.
bool read_supply(const Cell& availability, const Cell& stock, Offer& offer);

bool means_free(std::string_view text);

// "n/a", "-", "NULL"
bool means_nothing(std::string_view text);

}  // namespace pb::worker
