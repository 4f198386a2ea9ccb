#include "common/config/mapping.h"

#include "common/config/setting.h"
#include "common/domain/offer/column_words.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"

namespace pb::config {
namespace {

void check_path(const Setting& setting, std::string_view path, PathSyntax syntax) {
  for (const std::string_view start : {"item:", "variant:", "reply:"}) {
    if (path.starts_with(start)) path.remove_prefix(start.size());
  }
  if (syntax == PathSyntax::kJsonPointer && !path.empty() && !path.starts_with('/')) {
    setting.fail(cat("must be a JSON Pointer, such as \"/", path, '"'));
  }
}

std::vector<Rule> read_rules(const Setting& list, PathSyntax syntax) {
  std::vector<Rule> rules;
  for (const Setting& item : list.items()) rules.push_back(read_rule(item, syntax));
  if (rules.empty()) list.fail("must not be empty");
  return rules;
}

std::vector<Rule> read_template(const Setting& setting, PathSyntax syntax) {
  const std::string text = setting.text().value_or("");
  std::vector<Rule> parts;
  std::string_view rest = text;
  for (std::size_t open = rest.find('{'); open != std::string::npos; open = rest.find('{')) {
    const std::size_t close = rest.find('}', open);
    if (close == std::string::npos) setting.fail("has a `{` without its `}`");
    const std::string_view path = rest.substr(open + 1, close - open - 1);
    check_path(setting, path, syntax);
    parts.push_back({.kind = Rule::Kind::kConstant, .text = std::string(rest.substr(0, open))});
    parts.push_back({.text = std::string(path)});
    rest.remove_prefix(close + 1);
  }
  parts.push_back({.kind = Rule::Kind::kConstant, .text = std::string(rest)});
  return parts;
}

Rule read_rule_table(const Setting& setting, PathSyntax syntax) {
  Section section(setting);
  Rule rule;
  int sources = 0;
  const auto given = [&](std::string_view key) { return section[key].present() && ++sources > 0; };
  if (given("path")) rule = read_rule(section["path"], syntax);
  if (given("value")) rule = {.kind = Rule::Kind::kConstant, .text = section["value"].text().value_or("")};
  if (given("first")) rule = {.kind = Rule::Kind::kFirst, .parts = read_rules(section["first"], syntax)};
  if (given("template")) rule = {.kind = Rule::Kind::kTemplate, .parts = read_template(section["template"], syntax)};
  for (const Setting& entry : section["map"].members()) rule.map.emplace_back(entry.key(), entry.text().value_or(""));
  rule.when = read_tests(section["when"], syntax);
  rule.unless = read_tests(section["unless"], syntax);
  section.finish();
  if (sources != 1) setting.fail("needs exactly one of `path`, `value`, `first` and `template`");
  return rule;
}

ListRule read_list_rule(const Setting& setting, std::string_view key_name, PathSyntax syntax) {
  Section section(setting);
  ListRule rule{.list = read_path(section["list"], syntax).value_or("")};
  if (const Setting key = section[key_name]; key.present()) rule.key = read_rule(key, syntax);
  const Setting price = section["price"];
  section.finish();
  section.require("price");
  if (key_name == "quantity") section.require(key_name);
  rule.price = read_rule(price, syntax);
  return rule;
}

bool has_break_columns(const Setting& setting) {
  return setting.is(Node::Type::kTable) &&
         std::ranges::any_of(setting.node().children, [](const Node& child) { return all_digits(child.key); });
}

void read_break_columns(const Setting& setting, PathSyntax syntax, Mapping& mapping) {
  for (const Setting& column : setting.members()) {
    const auto quantity = parse_integer(column.key());
    if (!quantity || *quantity < 1 || *quantity > kQuantityMax) column.fail("must have a quantity as its key");
    mapping.break_columns.emplace_back(*quantity, read_rule(column, syntax));
  }
}

void add_paths(const Rule& rule, std::vector<std::string>& paths) {
  if (rule.kind == Rule::Kind::kPath) paths.push_back(rule.text);
  for (const Rule& part : rule.parts) add_paths(part, paths);
  for (const auto* tests : {&rule.when, &rule.unless}) {
    for (const Test& test : *tests) {
      paths.push_back(test.path);
      if (!test.differs_from.empty()) paths.push_back(test.differs_from);
    }
  }
}

}  // namespace

std::vector<std::string> Rule::paths() const {
  std::vector<std::string> paths;
  add_paths(*this, paths);
  return paths;
}

bool Mapping::covers(Field field) const {
  return rules[field] || (field == Field::kPriceBreaks && (break_list || !break_columns.empty())) ||
         (field == Field::kShipping && shipping_list);
}

std::vector<std::string> Mapping::paths() const {
  std::vector<std::string> paths;
  for (const auto& rule : rules.values) {
    if (rule) add_paths(*rule, paths);
  }
  for (const auto& [quantity, rule] : break_columns) add_paths(rule, paths);
  return paths;
}

std::optional<std::string> read_path(const Setting& setting, PathSyntax syntax) {
  auto path = setting.text();
  if (path) check_path(setting, *path, syntax);
  return path;
}

Rule read_rule(const Setting& setting, PathSyntax syntax) {
  if (setting.is(Node::Type::kTable)) return read_rule_table(setting, syntax);
  if (setting.is(Node::Type::kList)) return {.kind = Rule::Kind::kJoin, .parts = read_rules(setting, syntax)};
  if (!setting.is(Node::Type::kString)) {
    setting.fail(cat("must name a column or path; for a constant, write { value = ", setting.node().text, " }"));
  }
  return {.text = read_path(setting, syntax).value_or("")};
}

std::vector<Test> read_tests(const Setting& setting, PathSyntax syntax) {
  std::vector<Test> tests;
  for (const Setting& item : setting.items()) {
    if (!item.is(Node::Type::kTable)) {
      tests.push_back({.path = read_path(item, syntax).value_or("")});
      continue;
    }
    Section section(item);
    tests.push_back({.path = read_path(section["path"], syntax).value_or(""),
                     .is = section["is"].texts(),
                     .contains = section["contains"].texts(),
                     .differs_from = read_path(section["differs_from"], syntax).value_or("")});
    section.finish();
    section.require("path");
  }
  return tests;
}

std::shared_ptr<const WordLists> read_column_words(const Setting& files) {
  std::shared_ptr<WordLists> words;
  for (const Setting& file : files.items()) {
    const auto path = file.path();
    if (!path || !file.runs()) continue;
    const auto list = read_file(*path, kReplyBytesMax);
    if (!list) file.fail(cat("cannot be used: ", list.error().message));
    if (!words) words = std::make_shared<WordLists>(built_in_column_words());
    if (const auto added = words->add(*list); !added)
      file.fail(cat("has a fault at ", *path, ':', added.error().message));
  }
  return words;
}

Mapping read_mapping(const Setting& fields, PathSyntax syntax) {
  Section section(fields);
  Mapping mapping;
  for (const Field field : kFields) {
    const Setting setting = section[kFieldNames[field]];
    if (!setting.present()) continue;
    const bool is_list = setting.node().find("list") != nullptr;
    if (field == Field::kPriceBreaks && is_list) {
      mapping.break_list = read_list_rule(setting, "quantity", syntax);
    } else if (field == Field::kShipping && is_list) {
      mapping.shipping_list = read_list_rule(setting, "country", syntax);
    } else if (field == Field::kPriceBreaks && has_break_columns(setting)) {
      read_break_columns(setting, syntax, mapping);
    } else {
      mapping.rules[field] = read_rule(setting, syntax);
    }
  }
  section.finish();
  return mapping;
}

}  // namespace pb::config
