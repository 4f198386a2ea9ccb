#include "services/worker/reading/spare_columns.h"

#include <algorithm>

#include "common/infra/base/unicode.h"
#include "services/worker/reading/column_values.h"
#include "services/worker/reading/price_heading.h"

namespace pb::worker {

SpareColumns::SpareColumns(ColumnChoice& choice, const std::vector<Column>& columns)
    : choice_(choice), words_(choice.mapping.column_words ? *choice.mapping.column_words : built_in_column_words()) {
  const std::vector<std::string> paths = choice.mapping.paths();
  std::vector<std::string> keys(paths.size());
  std::ranges::transform(paths, keys.begin(), name_key);
  for (const Column& column : columns) {
    if (has(keys, name_key(column.path))) continue;
    columns_.push_back({column, name_key(column.name), name_key(column.name.substr(0, column.name.find('('))),
                        heading_words(column.name)});
  }
  is_taken_.resize(columns_.size());
}

std::vector<const NamedColumn*> SpareColumns::find(const Test& test) const {
  std::vector<const NamedColumn*> found;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!is_taken_[i] && test(columns_[i])) found.push_back(&columns_[i]);
  }
  return found;
}

std::vector<const NamedColumn*> SpareColumns::find(const Phrases& names, std::string_view own_name) const {
  const std::string own_key = name_key(own_name);
  const auto has_own_name = [&](const NamedColumn& column) { return !own_key.empty() && column.short_key == own_key; };
  auto found = find([&](const NamedColumn& column) { return has_own_name(column) || column.is_called(names); });
  if (found.size() < 2) return found;
  std::ranges::stable_sort(found, {}, [&](const NamedColumn* column) {
    const auto place = std::ranges::find(names.entries(), column->short_key, name_key) - names.entries().begin();
    return std::tuple(is_empty(*column), has_own_name(*column) ? -1 : place, column->key != column->short_key);
  });
  return found;
}

void SpareColumns::take(const NamedColumn& column) {
  is_taken_.at(static_cast<std::size_t>(&column - columns_.data())) = true;
}

void SpareColumns::assign(Field field, const NamedColumn& column) {
  choice_.mapping.rules[field] = config::Rule{.text = column.path};
  take(column);
}

void SpareColumns::report(const NamedColumn& column, Field field) {
  if (!is_empty(column)) choice_.unread.push_back({column.name, cat("fields.", kFieldNames[field])});
  take(column);
}

}  // namespace pb::worker
