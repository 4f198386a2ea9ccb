#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "common/infra/base/stream.h"
#include "common/infra/tables/row.h"

namespace pb::tables {

// Titles, notes and empty rows may stand above a table's header.
inline constexpr std::size_t kRowsAboveHeaderMax = 50;

// How a row ends. Only the last row of a file can lack its line ending.
enum class RowEnd : std::uint8_t { kLineEnding, kEndOfFile, kEndOfFileInQuotation };

// A comma, semicolon, tab or bar: the one that reveals a header, and then the one that gives most rows the same width.
// It reads nothing away.
char find_separator(Stream& text, const std::function<bool(const Row&)>& is_header);

// Visits every row of UTF-8 text. A row's number is that of its first line. Throws ReadError.
void for_each_csv_row(Stream& text, char separator, const std::function<void(const Row&, RowEnd)>& visit);

}  // namespace pb::tables
