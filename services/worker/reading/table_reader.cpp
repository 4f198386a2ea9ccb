#include "services/worker/reading/table_reader.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "common/infra/base/unicode.h"
#include "services/worker/reading/known_format.h"
#include "services/worker/reading/layout.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

constexpr std::string_view kParentPrefix = "item:";

std::vector<std::string> names_in(const Row& row) {
  std::vector<std::string> names;
  for (const Cell& cell : row.cells) {
    if (names.size() < kColumnsMax) names.push_back(tidy(clip(cell.text, kNameBytesMax)));
  }
  return names;
}

config::Mapping with_format(config::Mapping mapping, const KnownFormat* format) {
  for (const Field field : kFields) {
    if (format != nullptr && !mapping.covers(field)) mapping.rules[field] = format->mapping.rules[field];
  }
  return mapping;
}

// Exports put an apostrophe before what a spreadsheet would take for a formula.
Cell unguarded(const Cell& cell) {
  const std::string_view text = trim(cell.text);
  const bool is_guarded = text.size() > 1 && text[0] == '\'' && contains("=+-@", text.substr(1, 1));
  return {std::string(text.substr(is_guarded ? 1 : 0)), cell.numeric};
}

}  // namespace

// What one row would mean if it were the header.
class TableReader::Header {
 public:
  Header(const Row& row, const config::Retailer& retailer)
      : names(names_in(row)),
        format(find_known_format(names)),
        layout(with_format(retailer.mapping, format), columns(), {retailer.terms.currency, true}) {
    for (const std::string& path : retailer.mapping.paths()) {
      if (position(path) == names.size()) lacking_.push_back(path);
    }
    closeness = names.size() - static_cast<std::size_t>(std::ranges::count(names, ""));
    closeness += kColumnsMax * (retailer.mapping.paths().size() - lacking_.size());
    closeness += layout.has_title() != retailer.mapping.covers(Field::kTitle) && closeness > 1 ? kColumnsMax : 0;
  }

  bool fits() const {
    return lacking_.empty() && layout.has_title() && (layout.has_price() || !layout.doubt().empty());
  }

  std::string complaint() const {
    if (lacking_.empty()) return layout.complaint(columns());
    std::vector<std::string> quoted;
    for (const Column& column : columns()) quoted.push_back(quote(column.name));
    return cat("`fields` names the column ", quote(lacking_.front()), ", which is missing. The columns are ",
               join(quoted, ", "));
  }

  // The number of names if there is no such column. "Price $" and "Price €" differ only in what a key leaves out.
  std::size_t position(std::string_view path) const {
    if (path.starts_with(kParentPrefix)) path.remove_prefix(kParentPrefix.size());
    auto found = std::ranges::find(names, path);
    const auto key_of = [&](std::string_view name) {
      return format != nullptr ? format->key_of(name) : name_key(name);
    };
    if (found == names.end()) found = std::ranges::find(names, fold(path), fold);
    if (found == names.end() && !key_of(path).empty()) found = std::ranges::find(names, key_of(path), key_of);
    return static_cast<std::size_t>(found - names.begin());
  }

  const std::vector<std::string> names;
  const KnownFormat* const format;
  const Layout layout;
  std::size_t closeness = 0;

 private:
  std::vector<Column> columns() const {
    std::vector<Column> all;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty()) continue;
      // A Google feed may repeat `shipping`, so later ones are told apart by their position.
      const bool repeats = has(std::span(names).first(i), names[i]);
      all.push_back({names[i], repeats ? cat('#', i + 1) : names[i]});
    }
    return all;
  }

  std::vector<std::string> lacking_;
};

// Reads the rows below the header.
class TableReader::Body final : public Item {
 public:
  Body(const Row& header, OfferReader& offers, std::string unit)
      : header_(header, offers.retailer()), offers_(offers), unit_(std::move(unit)), width_(header.cells.size()) {
    Notes& notes = offers_.notes();
    if (header_.format != nullptr) notes.format = cat(header_.format->name, ", ", notes.format);
    notes.mapping = header_.layout.describe();
    if (header_.format == nullptr) return;
    for (const std::string& path : header_.format->mapping.paths()) {
      if (path.starts_with(kParentPrefix)) inherited_.push_back(header_.position(path));
    }
  }

  Cell at(std::string_view path) const override {
    auto known = positions_.find(path);
    if (known == positions_.end()) {
      const auto number = path.starts_with('#') ? parse_integer(path.substr(1)) : std::nullopt;
      const std::size_t position = number ? static_cast<std::size_t>(*number - 1) : header_.position(path);
      known = positions_.emplace(path, position < header_.names.size() ? position : SIZE_MAX).first;
    }
    if (!path.starts_with(kParentPrefix))
      return known->second < row_->cells.size() ? unguarded(row_->cells[known->second]) : Cell{};
    const auto slot = static_cast<std::size_t>(std::ranges::find(inherited_, known->second) - inherited_.begin());
    return parent_ != nullptr && slot < parent_->size() ? Cell{(*parent_)[slot]} : Cell{};
  }

  void add(const Row& row) {
    ++rows_;
    all_full_ = all_full_ && row.cells.size() >= width_;
    const auto surplus = std::span(row.cells).subspan(std::min(width_, row.cells.size()));
    if (std::ranges::any_of(surplus, [](const Cell& cell) { return !trim(cell.text).empty(); })) {
      offers_.notes().rejected.add(cat(unit_, ' ', row.number),
                                   cat("it has ", row.cells.size(), " cells and the header ", width_,
                                       "; a value that holds the separator needs quotation marks"));
      return;
    }
    row_ = &row;
    if (header_.format != nullptr) remember_if_parent();
    if (find_parent()) {
      emit();
    } else {
      orphans_.push_back(row);
    }
  }

  // A variant's parent may have come later in the file.
  void finish() {
    for (const Row& row : orphans_) {
      row_ = &row;
      find_parent();
      emit();
    }
  }

  std::size_t width() const { return width_; }
  bool is_cut_short(std::size_t cells) const { return rows_ > 1 && all_full_ && cells < width_; }

 private:
  void remember_if_parent() {
    for (const config::Rule& rule : header_.format->parent_keys) {
      const std::string key = evaluate(rule, *this).text;
      if (key.empty() || parents_.contains(key)) continue;
      std::vector<std::string>& values = parents_[key];
      for (const std::size_t at : inherited_)
        values.push_back(at < row_->cells.size() ? unguarded(row_->cells[at]).text : "");
    }
  }

  // False if the row names a parent that has not been seen.
  bool find_parent() {
    parent_ = nullptr;
    if (header_.format == nullptr || !header_.format->parent) return true;
    const std::string key = evaluate(header_.format->parent.value(), *this).text;
    if (const auto found = parents_.find(key); found != parents_.end()) parent_ = &found->second;
    return key.empty() || parent_ != nullptr;
  }

  void emit() {
    header_.layout.fill(*this, record_);
    record_.where = cat(unit_, ' ', row_->number);
    const std::string& title = record_[Field::kTitle].text;
    if (title.size() < 16 &&
        is_one_of(name_key(title), {"total", "subtotal", "grandtotal", "sum", "summe", "gesamt"})) {
      offers_.notes().rejected.add(record_.where, "it is a total, not a product");
      return;
    }
    offers_.add(record_);
  }

  const Header header_;
  OfferReader& offers_;
  const std::string unit_;
  const std::size_t width_;
  mutable std::map<std::string, std::size_t, std::less<>> positions_;
  // The columns that variants read from their parent, and each parent's values in them.
  std::vector<std::size_t> inherited_;
  std::unordered_map<std::string, std::vector<std::string>> parents_;
  std::vector<Row> orphans_;
  const Row* row_ = nullptr;
  const std::vector<std::string>* parent_ = nullptr;
  Record record_;
  std::size_t rows_ = 0;
  bool all_full_ = true;
};

TableReader::TableReader(OfferReader& offers, std::string unit) : offers_(offers), unit_(std::move(unit)) {}
TableReader::~TableReader() = default;

bool TableReader::is_header(const Row& row, const config::Retailer& retailer) { return Header(row, retailer).fits(); }

void TableReader::add(const Row& row) {
  if (row.is_blank()) return;
  if (body_) {
    body_->add(row);
    return;
  }
  const Header header(row, offers_.retailer());
  if (header.fits()) {
    if (!header.layout.doubt().empty()) throw SourceError(header.layout.doubt());
    body_ = std::make_unique<Body>(row, offers_, unit_);
    return;
  }
  if (header.closeness > closeness_) {
    closeness_ = header.closeness;
    complaint_ = header.complaint();
  }
  if (++rows_above_ > kRowsAboveHeaderMax) throw SourceError(complaint_);
}

void TableReader::finish() {
  if (!body_) throw SourceError(complaint_);
  body_->finish();
}

std::size_t TableReader::width() const { return body_->width(); }

bool TableReader::is_cut_short(std::size_t cells) const { return body_ && body_->is_cut_short(cells); }

}  // namespace pb::worker
