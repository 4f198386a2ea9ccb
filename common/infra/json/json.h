#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/infra/base/result.h"

// Reads JSON into one flat array. Numbers keep their digits, so no price passes through a binary float.
namespace pb::json {

enum class Type : std::uint8_t { kMissing, kNull, kBool, kNumber, kString, kArray, kObject };

// A value is followed in the array by its descendants.
struct Node {
  std::string_view key;
  std::string_view text;
  std::uint32_t extent = 1;
  Type type = Type::kMissing;
};

// A view into a Document. Asking for what is not there gives a missing value, so lookups can be chained.
class Value {
 public:
  Value() = default;
  explicit Value(const Node* node) : node_(node) {}

  Type type() const { return node_->type; }
  bool is(Type type) const { return node_->type == type; }
  bool is_container() const { return is(Type::kArray) || is(Type::kObject); }
  // Neither missing nor null.
  bool present() const { return node_->type > Type::kNull; }

  // The name of this member in its object.
  std::string_view key() const { return node_->key; }
  // A string's content, a number's digits, "true" or "false"; otherwise empty.
  std::string_view text() const { return node_->text; }
  bool is_true() const { return is(Type::kBool) && text() == "true"; }
  std::optional<std::int64_t> integer() const;

  Value operator[](std::string_view key) const;
  // Follows a JSON Pointer (RFC 6901).
  Value at(std::string_view pointer) const;

  struct Iterator {
    const Node* node;
    Value operator*() const { return Value(node); }
    void operator++() { node += node->extent; }
    bool operator==(const Iterator&) const = default;
  };
  // The elements of an array or the members of an object.
  Iterator begin() const { return {node_ + 1}; }
  Iterator end() const { return {node_ + node_->extent}; }
  bool empty() const { return node_->extent == 1; }
  std::size_t size() const;

 private:
  static constexpr Node kMissing{};
  const Node* node_ = &kMissing;
};

class Document {
 public:
  Document() = default;
  Document(Document&&) = default;
  Document& operator=(Document&&) = default;

  Value root() const { return Value(nodes_.data()); }

 private:
  friend class Builder;
  std::vector<Node> nodes_;
  // The nodes point into a copy of the text, or for strings with escapes into `unescaped_`.
  std::unique_ptr<char[]> text_;
  std::unique_ptr<char[]> unescaped_;
};

// The text must be one object or array, in UTF-8, nested no deeper than kNestingMax.
Result<Document> parse(std::string_view text);

// Visits the elements of the array at `pointer` one at a time, so that a huge file never becomes one tree.
// Without a pointer, the array is the whole text or its only member that lists objects.
Result<void> for_each_element(std::string text, std::optional<std::string_view> pointer,
                              const std::function<void(Value)>& visit);

}  // namespace pb::json
