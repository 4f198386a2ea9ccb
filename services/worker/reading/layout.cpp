#include "services/worker/reading/layout.h"

#include <algorithm>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/usual_names.h"

namespace pb::worker {
namespace {

using config::Rule;

constexpr std::size_t kNamesListedMax = 40;

std::string list_names(const std::vector<Column>& columns) {
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (!column.name.empty() && names.size() < kNamesListedMax) names.push_back(quote(column.name));
  }
  return cat(join(names, ", "), names.size() == kNamesListedMax ? ", …" : "");
}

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

Layout::Layout(config::Mapping mapping, const std::vector<Column>& columns, const Options& options)
    : mapping_(std::move(mapping)) {
  std::vector<std::string> used = mapping_.paths();
  std::ranges::transform(used, used.begin(), name_key);
  std::vector<Column> spare;
  for (const Column& column : columns) {
    if (has(used, name_key(column.path))) continue;
    if (!names_shipping(column.name)) {
      spare.push_back(column);
    } else if (!mapping_.covers(Field::kShipping)) {
      shipping_.push_back(column);
    }
  }
  for (const Field field : kFields) {
    if (field != Field::kPrice && field != Field::kShipping) take(field, usual_names(field), spare);
  }
  static const std::vector<std::string> last_resorts = {"productdescription",
                                                        "itemdescription",
                                                        "description",
                                                        "beschreibung",
                                                        "descripcion",
                                                        "item",
                                                        "artikel",
                                                        "article"};
  if (options.description_may_be_title) take(Field::kTitle, last_resorts, spare);
  if (!mapping_.covers(Field::kPrice)) choose_price(spare, options);
}

void Layout::take(Field field, std::span<const std::string> names, std::vector<Column>& spare) {
  if (mapping_.covers(field)) return;
  std::vector<std::pair<std::ptrdiff_t, std::string>> found;
  for (const Column& column : spare) {
    const auto name = std::ranges::find(names, name_key(column.name));
    if (name != names.end()) found.emplace_back(name - names.begin(), column.path);
  }
  if (found.empty()) return;
  std::ranges::stable_sort(found, {}, [](const auto& ranked) { return ranked.first; });
  // A list may have a column for each kind of barcode, and fill one of them in each row.
  if (field != Field::kGtin) found.resize(1);
  Rule rule{.kind = Rule::Kind::kFirst};
  for (const auto& ranked : found) {
    rule.parts.push_back({.text = ranked.second});
    std::erase_if(spare, [&](const Column& column) { return column.path == ranked.second; });
  }
  mapping_.rules[field] = found.size() == 1 ? rule.parts.front() : rule;
}

void Layout::choose_price(const std::vector<Column>& spare, const Options& options) {
  std::vector<std::pair<Column, PriceHeading>> prices;
  bool is_google_feed = false;
  for (const Column& column : spare) {
    if (auto heading = read_price_heading(column.name, options.currency)) prices.emplace_back(column, *heading);
    is_google_feed = is_google_feed || is_one_of(name_key(column.name), {"googleproductcategory", "itemgroupid"});
  }
  if (std::ranges::any_of(prices, [](const auto& price) { return price.second.key == "price"; })) {
    std::erase_if(prices, [&](const auto& price) {
      return price.second.key != "price" && (price.second.is_reference || is_google_feed);
    });
  }
  if (prices.empty()) std::swap(mapping_.rules[Field::kPrice], mapping_.rules[Field::kSalePrice]);
  if (prices.size() > 1) {
    std::vector<Column> columns;
    columns.reserve(prices.size());
    for (const auto& price : prices) columns.push_back(price.first);
    doubt_ = cat("several columns could be the price: ", list_names(columns), "; choose one with `fields.price`");
  }
  if (prices.size() != 1) return;
  const auto& [column, heading] = prices.front();
  mapping_.rules[Field::kPrice] = Rule{.text = column.path};
  for (const auto& [field, text] :
       {std::pair(Field::kCurrency, heading.currency_sign), {Field::kPricePer, heading.per}}) {
    if (!text.empty() && !mapping_.covers(field)) mapping_.rules[field] = Rule{Rule::Kind::kConstant, text};
  }
}

std::string Layout::complaint(const std::vector<Column>& columns) const {
  const std::string_view field = has_title() ? "price" : "title";
  return cat("no column gives the ", field, "; name one with `fields.", field, "`. The columns are ",
             list_names(columns));
}

void Layout::fill(const Item& item, Record& record) const {
  for (const Field field : kFields) {
    const std::optional<Rule>& rule = mapping_.rules[field];
    if (rule) {
      record[field] = evaluate(*rule, item);
    } else {
      record[field].text.clear();
    }
  }
  record.breaks.clear();
  record.shipping.clear();
  for (const auto& [quantity, rule] : mapping_.break_columns)
    record.breaks.push_back({cat(quantity), evaluate(rule, item)});
  if (mapping_.break_list) read_list(*mapping_.break_list, item, record.breaks);
  if (mapping_.shipping_list) read_list(*mapping_.shipping_list, item, record.shipping);
  for (const Column& column : shipping_) item.read_shipping(column, record);
  if (const auto& rule = mapping_.rules[Field::kShipping]) {
    add_shipping(record, std::exchange(record[Field::kShipping], {}), rule->text);
  }
}

std::vector<std::pair<std::string, std::string>> Layout::describe() const {
  std::vector<std::pair<std::string, std::string>> lines;
  for (const Field field : kFields) {
    if (const auto& rule = mapping_.rules[field]) lines.emplace_back(kFieldNames[field], describe_rule(*rule));
  }
  for (const auto& [quantity, rule] : mapping_.break_columns)
    lines.emplace_back(cat("price from ", quantity), describe_rule(rule));
  if (mapping_.break_list) lines.emplace_back("price_breaks", mapping_.break_list->list);
  if (mapping_.shipping_list) lines.emplace_back("shipping", mapping_.shipping_list->list);
  for (const Column& column : shipping_) lines.emplace_back("shipping", column.path);
  return lines;
}

}  // namespace pb::worker
