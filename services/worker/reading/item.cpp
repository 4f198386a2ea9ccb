#include "services/worker/reading/item.h"

#include <algorithm>

#include "common/domain/money/decimal.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/text.h"

namespace pb::worker {
namespace {

using config::Rule;

Cell combine(const Rule& rule, const Item& item) {
  Cell whole;
  for (const Rule& part : rule.parts) {
    Cell cell = evaluate(part, item);
    if (cell.text.empty()) {
      // Half a link is worse than none.
      if (rule.kind == Rule::Kind::kTemplate && part.kind == Rule::Kind::kPath) return {};
      continue;
    }
    if (rule.kind == Rule::Kind::kFirst) return cell;
    whole.numeric = whole.text.empty() && cell.numeric;
    if (rule.kind == Rule::Kind::kJoin && !whole.text.empty()) whole.text += ' ';
    whole.text += cell.text;
  }
  return whole;
}

Cell translate(const Rule& rule, Cell cell) {
  if (rule.map.empty() || cell.text.empty()) return cell;
  for (const std::string& key : {to_lower(cell.text), std::string("*")}) {
    const auto entry = std::ranges::find(rule.map, key, [](const auto& pair) { return to_lower(pair.first); });
    if (entry != rule.map.end()) return {entry->second};
  }
  return cell;
}

}  // namespace

bool Item::affirms(std::string_view path) const {
  const std::string text = at(path).text;
  return !text.empty() && read_yes_or_no(text).value_or(Decimal::parse(text) != Decimal());
}

bool holds(const config::Test& test, const Item& item) {
  if (test.is.empty() && test.contains.empty() && test.differs_from.empty()) return item.affirms(test.path);
  const std::string text = to_lower(item.at(test.path).text);
  if (!test.differs_from.empty()) {
    const std::string other = to_lower(item.at(test.differs_from).text);
    return !text.empty() && !other.empty() && text != other;
  }
  return std::ranges::any_of(test.is, [&](const std::string& value) { return text == to_lower(value); }) ||
         std::ranges::any_of(test.contains, [&](const std::string& part) { return contains(text, to_lower(part)); });
}

bool any_holds(const std::vector<config::Test>& tests, const Item& item) {
  return std::ranges::any_of(tests, [&](const config::Test& test) { return holds(test, item); });
}

Cell evaluate(const Rule& rule, const Item& item) {
  const bool applies = std::ranges::all_of(rule.when, [&](const config::Test& test) { return holds(test, item); });
  if (!applies || any_holds(rule.unless, item)) return {};
  if (rule.kind == Rule::Kind::kPath && rule.map.empty()) return item.at(rule.text);
  if (rule.kind == Rule::Kind::kConstant) return translate(rule, {rule.text});
  return translate(rule, rule.kind == Rule::Kind::kPath ? item.at(rule.text) : combine(rule, item));
}

}  // namespace pb::worker
