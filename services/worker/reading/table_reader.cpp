#include "services/worker/reading/table_reader.h"

#include <algorithm>

#include "common/infra/tables/csv.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/reading/table_body.h"

namespace pb::worker {
namespace {

// The values of so many rows judge the columns.
constexpr std::size_t kSampleRows = 200;

// The decimals of a number, as zeros, and what follows them: ".00 €" for "1,299.95 €". Empty for "14".
std::string number_ending(std::string_view text) {
  const std::size_t digits_end = text.find_last_of("0123456789") + 1;
  const std::size_t mark = text.substr(0, digits_end).find_last_not_of("0123456789");
  const bool has_decimals = mark != std::string::npos && (text[mark] == '.' || text[mark] == ',');
  return cat(has_decimals ? text[mark] + std::string(digits_end - mark - 1, '0') : "", text.substr(digits_end));
}

}  // namespace

TableReader::TableReader(OfferReader& offers, std::string unit) : offers_(offers), unit_(std::move(unit)) {}
TableReader::~TableReader() = default;

bool TableReader::is_header(const Row& row) const { return TableHeader(row, offers_.retailer()).fits(); }

void TableReader::add(const Row& row) {
  if (row.is_blank()) return;
  if (!header_) return look_for_header(row);
  if (body_) return add_to_body(row);
  first_rows_.push_back(row);
  if (first_rows_.size() == kSampleRows) start_body();
}

void TableReader::add_unended(const Row& row, bool ends_in_quotation) {
  if (!header_ || row.is_blank()) return add(row);
  if (!body_) {
    first_rows_.push_back(row);
    start_body(/*last_row_waits=*/true);
  }
  if (!ends_in_quotation && !is_cut_off(row)) {
    Notes& notes = offers_.notes();
    notes.ends_in_price = std::ranges::any_of(notes.mapping, [&](const auto& line) {
      return line.first == "price" && header_->position(line.second) == row.cells.size() - 1;
    });
    return add_to_body(row);
  }
  body_->reject(row, "the file ends in the middle of this row; if the row is whole, end it with a line break");
  offers_.notes().cut_off = true;
}

void TableReader::finish() {
  if (!header_) throw SourceError(complaint_);
  if (!body_) start_body();
  body_->finish();
}

void TableReader::look_for_header(const Row& row) {
  auto header = std::make_unique<TableHeader>(row, offers_.retailer());
  if (header->fits()) {
    header_ = std::move(header);
    width_ = row.cells.size();
    return;
  }
  if (header->closeness() > closeness_) {
    closeness_ = header->closeness();
    complaint_ = header->complaint();
  }
  if (++rows_above_ > tables::kRowsAboveHeaderMax) throw SourceError(complaint_);
}

void TableReader::start_body(bool last_row_waits) {
  header_->judge_by(first_rows_);
  const Layout& layout = header_->layout();
  if (!layout.doubt().empty()) throw SourceError(layout.doubt());
  if (!header_->fits()) throw SourceError(header_->complaint());
  Notes& notes = offers_.notes();
  if (header_->format() != nullptr) notes.format = cat(header_->format()->name, ", ", notes.format);
  notes.mapping = layout.describe();
  notes.unread = layout.unread();
  note_other_numbers();
  body_ = std::make_unique<TableBody>(*header_, offers_, unit_);
  if (last_row_waits) first_rows_.pop_back();
  for (const Row& row : std::exchange(first_rows_, {})) add_to_body(row);
}

// Weights and rates show which decimal mark the file's writer uses. Codes and names do not.
void TableReader::note_other_numbers() {
  std::vector<std::size_t> names;
  for (const auto& [field, source] : offers_.notes().mapping) {
    if (is_one_of(field, {"id", "title", "mpn", "gtin", "category"})) names.push_back(header_->position(source));
  }
  for (const Row& row : first_rows_) {
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
      if (!row.cells[at].numeric && !has(names, at)) offers_.note_number(trim(row.cells[at].text));
    }
  }
}

void TableReader::add_to_body(const Row& row) {
  const auto surplus = std::span(row.cells).subspan(std::min(width_, row.cells.size()));
  if (std::ranges::any_of(surplus, [](const Cell& cell) { return !trim(cell.text).empty(); })) {
    body_->reject(row, cat("it has ", row.cells.size(), " cells and the header ", width_,
                           "; a value that holds the separator needs quotation marks"));
    return;
  }
  ++rows_;
  are_all_full_ = are_all_full_ && row.cells.size() >= width_;
  if (number_ending_ != "" && row.cells.size() >= width_ && has_digit(row.cells[width_ - 1].text)) {
    const std::string ending = number_ending(trim(row.cells[width_ - 1].text));
    number_ending_ = ending == number_ending_.value_or(ending) ? ending : "";
  }
  body_->add(row);
}

bool TableReader::is_cut_off(const Row& row) const {
  if (row.cells.size() < width_) return rows_ > 1 && are_all_full_;
  const std::string usual = number_ending_.value_or("");
  const bool is_number_column = usual.starts_with('.') || usual.starts_with(',');
  if (!is_number_column || width_ > header_->names().size() || !header_->layout().reads(header_->names()[width_ - 1]))
    return false;
  // "149.00" may have been cut to "14" or "149.", and "1,299.00" to "1,2".
  const std::string_view last = trim(row.cells[width_ - 1].text);
  const std::string ending = number_ending(last);
  const bool has_other_mark =
      !ending.empty() && ending.front() == (usual.front() == '.' ? ',' : '.') && is_digit(last.back());
  return has_digit(last) && ending != usual && (usual.starts_with(ending) || has_other_mark);
}

}  // namespace pb::worker
