#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pb::config {

// A fault in the configuration. Its message starts with the file and line.
struct ConfigError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A TOML value, with where it was written.
struct Node {
  enum class Type : std::uint8_t { kString, kNumber, kBool, kList, kTable };

  Type type = Type::kTable;
  std::string key;
  // "prices.toml:12"
  std::string where;
  std::string text;
  std::vector<Node> children;

  const Node* find(std::string_view name) const;
};

Node parse_toml(std::string_view text, const std::string& file_name);

// Fills in what `table` lacks from `defaults`, also one level down.
Node with_defaults(Node table, const Node& defaults);

}  // namespace pb::config
