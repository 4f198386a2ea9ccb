#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/domain/money/price_text.h"
#include "common/domain/offer/offer.h"
#include "services/worker/reading/record.h"

namespace pb::worker {

// How people write the fields that are not plain text.

// "1200", "1,200", "12.0", "12 pcs"; but not "500 g". A word such as "each" alone is no count.
std::optional<std::int64_t> read_count(const Cell& cell);

// The first valid barcode in "'0012345678905" or "ean:…; upc:…".
std::optional<std::string> read_barcode(std::string_view text);

// The first http or https link in the text, made absolute; empty if there is none.
std::string read_link(std::string_view text, const std::string& base_url, bool may_be_list);

// Sets the dates of "start/end", either of which may be missing. False if they cannot be read.
bool read_sale_dates(std::string_view text, Sale& sale);

// A date far in the future is brought back to one that every clock can hold.
std::optional<UtcTime> read_date(std::string_view text, DayEdge edge);

// A number, or the text of a price. A spreadsheet's format may give a number its currency.
Result<WrittenPrice> read_price_cell(const Cell& cell, const PriceContext& context, MarkEvidence& evidence);

// "20", "-20 %", "5,5%": from 0 to 100.
std::optional<Decimal> read_percent(const Cell& cell);
// The same, but "0.2" is 20%.
std::optional<Decimal> read_tax_percent(const Cell& cell);

// "n/a", "-", "NULL"
bool means_nothing(std::string_view text);

}  // namespace pb::worker
