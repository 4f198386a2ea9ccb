#include "services/worker/reading/layout.h"

#include <algorithm>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {
namespace {

using config::Rule;

std::string describe_rule(const Rule& rule) {
  if (rule.kind == Rule::Kind::kPath) return rule.text;
  if (rule.kind == Rule::Kind::kConstant && rule.when.empty() && rule.unless.empty()) return quote(rule.text);
  std::vector<std::string> paths;
  for (std::string& path : rule.paths()) {
    if (!has(paths, path)) paths.push_back(std::move(path));
  }
  return join(paths, ", ");
}

void read_list(const config::ListRule& rule, const Item& item, std::vector<Record::Listed>& list) {
  item.for_each(rule.list, [&](const Item& element) {
    list.push_back({rule.key ? evaluate(*rule.key, element).text : "", evaluate(rule.price, element)});
  });
}

}  // namespace

bool Layout::has_price() const {
  return std::ranges::any_of(std::array{Field::kPrice, Field::kNetPrice, Field::kPriceBreaks},
                             [&](Field field) { return choice_.mapping.covers(field); });
}

bool Layout::reads(const std::string& path) const {
  const std::vector<std::string> paths = choice_.mapping.paths();
  return std::ranges::find(paths, name_key(path), name_key) != paths.end() ||
         std::ranges::find(choice_.shipping, path, &Column::path) != choice_.shipping.end();
}

std::string Layout::complaint(const std::vector<Column>& columns) const {
  const std::string_view field = has_title() ? "price" : "title";
  return cat("no column gives the ", field, "; name one with `fields.", field, "`. The columns are ",
             list_names(columns));
}

void Layout::fill(const Item& item, Record& record) const {
  for (const Field field : kFields) {
    const std::optional<Rule>& rule = choice_.mapping.rules[field];
    if (rule) {
      record[field] = evaluate(*rule, item);
    } else {
      record[field].text.clear();
    }
  }
  record.breaks.clear();
  record.shipping.clear();
  record.free_shipping_from.clear();
  for (const auto& [quantity, rule] : choice_.mapping.break_columns)
    record.breaks.push_back({cat(quantity), evaluate(rule, item)});
  if (choice_.mapping.break_list) read_list(*choice_.mapping.break_list, item, record.breaks);
  if (choice_.mapping.shipping_list) read_list(*choice_.mapping.shipping_list, item, record.shipping);
  for (const Column& column : choice_.shipping) item.read_rates(column, record.shipping);
  for (const Column& column : choice_.free_shipping_from) item.read_rates(column, record.free_shipping_from);
  if (const auto& rule = choice_.mapping.rules[Field::kShipping]) {
    add_shipping(record, std::exchange(record[Field::kShipping], {}), rule->text);
  }
}

std::vector<std::pair<std::string, std::string>> Layout::describe() const {
  std::vector<std::pair<std::string, std::string>> lines;
  for (const Field field : kFields) {
    if (const auto& rule = choice_.mapping.rules[field]) lines.emplace_back(kFieldNames[field], describe_rule(*rule));
  }
  for (const auto& [quantity, rule] : choice_.mapping.break_columns)
    lines.emplace_back(cat("price from ", quantity), describe_rule(rule));
  if (choice_.mapping.break_list) lines.emplace_back("price_breaks", choice_.mapping.break_list->list);
  if (choice_.mapping.shipping_list) lines.emplace_back("shipping", choice_.mapping.shipping_list->list);
  for (const Column& column : choice_.shipping) lines.emplace_back("shipping", column.path);
  for (const Column& column : choice_.free_shipping_from) lines.emplace_back("free_shipping_from", column.path);
  return lines;
}

}  // namespace pb::worker
