#include "common/config/node.h"

#include <toml++/toml.h>

#include <array>
#include <charconv>

#include "common/infra/base/text.h"

namespace pb::config {
namespace {

// The shortest digits that give this double are the ones that were written, up to 15 of them.
std::string digits_of(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

Node convert(const toml::node& source, std::string_view key, const std::string& file_name) {
  Node node{.key = std::string(key), .where = cat(file_name, ':', std::max(source.source().begin.line, 1U))};
  if (const auto* table = source.as_table()) {
    std::vector<std::pair<std::string_view, const toml::node*>> members;
    for (const auto& [name, child] : *table) members.emplace_back(name.str(), &child);
    std::ranges::sort(members, [](auto a, auto b) { return a.second->source().begin < b.second->source().begin; });
    for (const auto& [name, child] : members) node.children.push_back(convert(*child, name, file_name));
  } else if (const auto* list = source.as_array()) {
    node.type = Node::Type::kList;
    for (const toml::node& child : *list) node.children.push_back(convert(child, key, file_name));
  } else if (const auto* text = source.as_string()) {
    node.type = Node::Type::kString;
    node.text = text->get();
  } else if (const auto* flag = source.as_boolean()) {
    node.type = Node::Type::kBool;
    node.text = flag->get() ? "true" : "false";
  } else if (source.is_number()) {
    node.type = Node::Type::kNumber;
    node.text = source.is_integer() ? cat(source.as_integer()->get()) : digits_of(source.as_floating_point()->get());
  } else {
    throw ConfigError(cat(node.where, ": `", key, "` cannot be a date or time; put it in quotation marks"));
  }
  return node;
}

}  // namespace

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Node::key);
  return type == Type::kTable && found != children.end() ? &*found : nullptr;
}

Node parse_toml(std::string_view text, const std::string& file_name) {
  try {
    return convert(toml::parse(text), "", file_name);
  } catch (const toml::parse_error& error) {
    throw ConfigError(cat(file_name, ':', error.source().begin.line, ": ", error.description()));
  }
}

Node with_defaults(Node table, const Node& defaults) {
  for (const Node& fallback : defaults.children) {
    const auto own = std::ranges::find(table.children, fallback.key, &Node::key);
    if (own == table.children.end()) {
      table.children.push_back(fallback);
    } else if (own->type == Node::Type::kTable && fallback.type == Node::Type::kTable) {
      for (const Node& member : fallback.children) {
        if (own->find(member.key) == nullptr) own->children.push_back(member);
      }
    }
  }
  return table;
}

}  // namespace pb::config
