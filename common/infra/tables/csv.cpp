#include "common/infra/tables/csv.h"

#include <csv.h>

#include <algorithm>
#include <deque>
#include <map>

#include "common/infra/base/limits.h"

namespace pb::tables {
namespace {

constexpr std::size_t kDialectSampleBytes = 128 * kKiB;

// libcsv, given one row at a time.
class RowParser {
 public:
  enum class Quotes : std::uint8_t { kStrict, kLenient, kPlainText };
  enum class State : std::uint8_t { kComplete, kOpen, kBroken };

  RowParser(char separator, Quotes quotes) {
    csv_init(&parser_, quotes == Quotes::kStrict ? CSV_STRICT | CSV_REPALL_NL : CSV_REPALL_NL);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, 16 * kKiB);
    if (quotes == Quotes::kPlainText) csv_set_quote(&parser_, '\0');
  }
  RowParser(const RowParser&) = delete;
  RowParser& operator=(const RowParser&) = delete;
  ~RowParser() { csv_free(&parser_); }

  void restart(Row& row) {
    csv_fini(&parser_, nullptr, nullptr, nullptr);
    row.cells.clear();
    row_ = &row;
  }

  State add(std::string_view line) {
    complete_ = false;
    for (const std::string_view piece : {line.substr(0, line.find_first_of("\r\n")), std::string_view("\n")}) {
      if (csv_parse(&parser_, piece.data(), piece.size(), on_cell, on_row, this) != piece.size()) return State::kBroken;
    }
    return complete_ ? State::kComplete : State::kOpen;
  }

 private:
  static void on_cell(void* text, std::size_t size, void* self) {
    static_cast<RowParser*>(self)->row_->cells.push_back(
        {size == 0 ? "" : std::string(static_cast<char*>(text), size)});
  }
  static void on_row(int /*ending*/, void* self) { static_cast<RowParser*>(self)->complete_ = true; }

  csv_parser parser_{};
  Row* row_ = nullptr;
  bool complete_ = false;
};

// A quotation mark that is never closed would swallow the rows after it. So a row that breaks the rules is taken to
// be its first line alone, and the lines after that are read again.
class Rows {
 public:
  Rows(Stream& text, char separator)
      : text_(text),
        strict_(separator, RowParser::Quotes::kStrict),
        lenient_(separator, RowParser::Quotes::kLenient),
        plain_(separator, RowParser::Quotes::kPlainText) {}

  bool next(Row& row) {
    if (!has_line(0)) return false;
    row.number = lines_read_ + 1;
    strict_.restart(row);
    auto state = RowParser::State::kOpen;
    std::size_t used = 0;
    for (std::size_t bytes = 0; state == RowParser::State::kOpen && bytes <= kRowBytesMax && has_line(used); ++used) {
      state = strict_.add(lines_[used]);
      bytes += lines_[used].size();
    }
    is_open_ = state == RowParser::State::kOpen;
    if (state != RowParser::State::kComplete) {
      used = 1;
      for (RowParser* parser : {&lenient_, &plain_}) {
        parser->restart(row);
        if (parser->add(lines_.front()) == RowParser::State::kComplete) break;
      }
    }
    is_unfinished_ = !is_ended(lines_[used - 1]);
    lines_.erase(lines_.begin(), lines_.begin() + static_cast<std::ptrdiff_t>(used));
    lines_read_ += used;
    return true;
  }

  // Of the last row given.
  RowEnd end() const {
    if (!is_unfinished_) return RowEnd::kLineEnding;
    return is_open_ ? RowEnd::kEndOfFileInQuotation : RowEnd::kEndOfFile;
  }

 private:
  static bool is_ended(std::string_view line) { return line.ends_with('\n') || line.ends_with('\r'); }

  bool has_line(std::size_t index) {
    if (index < lines_.size()) return true;
    const std::string_view line = text_.line();
    if (!line.empty()) lines_.emplace_back(line);
    return !line.empty();
  }

  Stream& text_;
  RowParser strict_;
  RowParser lenient_;
  RowParser plain_;
  std::deque<std::string> lines_;
  std::size_t lines_read_ = 0;
  bool is_unfinished_ = false;
  bool is_open_ = false;
};

// Whether the separator reveals a header, and how many rows it gives the same width.
std::pair<bool, std::size_t> merit(char separator, std::string_view sample,
                                   const std::function<bool(const Row&)>& is_header) {
  if (!has(sample, separator)) return {};
  Stream text(read_from(sample));
  Rows rows(text, separator);
  std::map<std::size_t, std::size_t> widths;
  std::pair<bool, std::size_t> merit;
  Row row;
  for (std::size_t seen = 0; seen <= kRowsAboveHeaderMax && rows.next(row); seen += row.is_blank() ? 0U : 1U) {
    if (row.cells.size() < 2) continue;
    merit.first = merit.first || is_header(row);
    merit.second = std::max(merit.second, ++widths[row.cells.size()]);
  }
  return merit;
}

}  // namespace

char find_separator(Stream& text, const std::function<bool(const Row&)>& is_header) {
  const std::string_view sample = text.peek(kDialectSampleBytes);
  return std::ranges::max({'\t', ';', ',', '|'}, {}, [&](char each) { return merit(each, sample, is_header); });
}

void for_each_csv_row(Stream& text, char separator, const std::function<void(const Row&, RowEnd)>& visit) {
  Rows rows(text, separator);
  for (Row row; rows.next(row);) visit(row, rows.end());
}

}  // namespace pb::tables
