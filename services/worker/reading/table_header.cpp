#include "services/worker/reading/table_header.h"

#include <algorithm>
#include <unordered_set>

#include "common/infra/base/limits.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {
namespace {

std::vector<std::string> names_in(const Row& row) {
  std::vector<std::string> names;
  for (const Cell& cell : row.cells) {
    if (names.size() < kColumnsMax) names.push_back(tidy(clip(cell.text, kNameBytesMax)));
  }
  return names;
}

std::string key_in(const KnownFormat* format, std::string_view name) {
  return format != nullptr ? format->key_of(name) : name_key(name);
}

std::vector<std::string> keys_in(const KnownFormat* format, std::vector<std::string> names) {
  for (std::string& name : names) name = key_in(format, name);
  return names;
}

}  // namespace

TableHeader::TableHeader(const Row& row, const config::Retailer& retailer)
    : retailer_(retailer),
      names_(names_in(row)),
      format_(find_known_format(names_)),
      keys_(keys_in(format_, names_)),
      layout_(choose(columns())) {
  const std::vector<std::string> paths = retailer.mapping.paths();
  for (const std::string& path : paths) {
    if (position(path) == SIZE_MAX) lacking_.push_back(path);
  }
  closeness_ = names_.size() - static_cast<std::size_t>(std::ranges::count(names_, ""));
  closeness_ += kColumnsMax * (paths.size() - lacking_.size());
  closeness_ += layout_.has_title() != retailer.mapping.covers(Field::kTitle) && closeness_ > 1 ? kColumnsMax : 0;
}

bool TableHeader::fits() const {
  return lacking_.empty() && layout_.has_title() && (layout_.has_price() || !layout_.doubt().empty());
}

std::string TableHeader::complaint() const {
  if (lacking_.empty()) return layout_.complaint(columns());
  return cat("`fields` names the column ", quote(lacking_.front()), ", which is missing. The columns are ",
             list_names(columns()));
}

void TableHeader::judge_by(std::span<const Row> rows) {
  std::vector<Column> sampled = columns();
  for (Column& column : sampled) {
    const std::size_t at = position(column.path);
    column.samples.emplace();
    for (const Row& row : rows) {
      column.samples->push_back(cell_at(row, at));
      std::string& text = column.samples->back().text;
      text.resize(clip(text, kTitleBytesMax).size());
    }
  }
  layout_ = choose(sampled);
}

// "Price $" and "Price €" differ only in what a key leaves out, so the closest spelling comes first.
std::size_t TableHeader::position(std::string_view path) const {
  if (path.starts_with(kParentPrefix)) path.remove_prefix(kParentPrefix.size());
  if (const auto number = path.starts_with('#') ? parse_integer(path.substr(1)) : std::nullopt)
    return static_cast<std::size_t>(*number - 1) < names_.size() ? static_cast<std::size_t>(*number - 1) : SIZE_MAX;
  auto found = std::ranges::find(names_, path);
  if (found == names_.end()) found = std::ranges::find(names_, fold(path), fold);
  if (found != names_.end()) return static_cast<std::size_t>(found - names_.begin());
  const std::string key = key_in(format_, path);
  const auto by_key = key.empty() ? keys_.end() : std::ranges::find(keys_, key);
  return by_key == keys_.end() ? SIZE_MAX : static_cast<std::size_t>(by_key - keys_.begin());
}

std::vector<Column> TableHeader::columns() const {
  std::vector<Column> all;
  std::unordered_set<std::string_view> seen;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    // A Google feed may repeat `shipping`, so later ones are told apart by their position.
    if (!names_[i].empty()) all.push_back({names_[i], seen.insert(names_[i]).second ? names_[i] : cat('#', i + 1)});
  }
  return all;
}

Layout TableHeader::choose(const std::vector<Column>& columns) const {
  ColumnOptions options = ColumnOptions::of(retailer_.terms);
  options.description_may_be_title = true;
  options.is_known_format = format_ != nullptr;
  config::Mapping mapping = retailer_.mapping;
  if (format_ == nullptr) return {std::move(mapping), columns, options};

  std::vector<std::size_t> read;
  for (const Field field : kFields) {
    const std::optional<config::Rule>& rule = format_->mapping.rules[field];
    if (!rule || mapping.covers(field) || (field == Field::kNetPrice && retailer_.mapping.covers(Field::kPrice)))
      continue;
    // A field whose columns are all missing is left to the usual names.
    for (const std::string& path : rule->paths()) {
      if (const std::size_t at = position(path); at != SIZE_MAX) {
        read.push_back(at);
        mapping.rules[field] = rule;
      }
    }
  }
  std::vector<Column> spare = columns;
  std::erase_if(spare, [&](const Column& column) {
    const std::size_t at = position(column.path);
    return has(read, at) || has(format_->ignored, keys_.at(at));
  });
  return {std::move(mapping), spare, options};
}

Cell cell_at(const Row& row, std::size_t position) {
  if (position >= row.cells.size()) return {};
  const Cell& cell = row.cells[position];
  const std::string_view text = trim(cell.text);
  const bool is_guarded = text.size() > 1 && text[0] == '\'' && contains("=+-@", text.substr(1, 1));
  return {std::string(text.substr(is_guarded ? 1 : 0)), cell.numeric, cell.unit};
}

}  // namespace pb::worker
