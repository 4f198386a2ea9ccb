#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/domain/offer/field.h"

namespace pb {
class WordLists;
}

namespace pb::config {

class Setting;

// Asks something of an item. With only a path: whether its value is there, and neither false nor zero.
struct Test {
  std::string path;
  std::vector<std::string> is;
  std::vector<std::string> contains;
  std::string differs_from;
};

// How to get one value from an item. A path is a column name, a JSON Pointer or an XPath, as the source has it.
struct Rule {
  enum class Kind : std::uint8_t { kPath, kConstant, kJoin, kTemplate, kFirst };

  Kind kind = Kind::kPath;
  // The path or the constant.
  std::string text;
  // kJoin puts spaces between them, kTemplate nothing, and kFirst takes the first that has a value.
  std::vector<Rule> parts;
  // Translates the value; the key "*" stands for all others.
  std::vector<std::pair<std::string, std::string>> map;
  // The rule gives nothing unless all of `when` and none of `unless` hold.
  std::vector<Test> when;
  std::vector<Test> unless;

  // Every path that the rule reads.
  std::vector<std::string> paths() const;
};

// A list within an item, of which each element gives a price: for a quantity, or for a country.
struct ListRule {
  std::string list;
  std::optional<Rule> key;
  Rule price;
};

// A retailer's `fields`.
struct Mapping {
  PerField<std::optional<Rule>> rules;
  std::vector<std::pair<std::int64_t, Rule>> break_columns;
  std::optional<ListRule> break_list;
  std::optional<ListRule> shipping_list;
  // The built-in names of columns with the user's own; null if the user has none.
  std::shared_ptr<const WordLists> column_words;

  bool covers(Field field) const;
  // Every path that is read from the item itself.
  std::vector<std::string> paths() const;
};

enum class PathSyntax : std::uint8_t { kAny, kJsonPointer };

Mapping read_mapping(const Setting& fields, PathSyntax syntax);
// Adds the word lists that the setting names to the built-in ones. Null if it names none.
std::shared_ptr<const WordLists> read_column_words(const Setting& files);
Rule read_rule(const Setting& setting, PathSyntax syntax);
std::vector<Test> read_tests(const Setting& setting, PathSyntax syntax);
std::optional<std::string> read_path(const Setting& setting, PathSyntax syntax);

}  // namespace pb::config
