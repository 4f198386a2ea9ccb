#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/infra/base/result.h"
#include "common/infra/base/stream.h"

// XML and HTML trees. Namespaces are dropped, and nothing outside the document is ever loaded.
namespace pb::xml {

// A view into a Document. A missing node has no name, text or children, so lookups can be chained.
class Node {
 public:
  Node() = default;
  explicit Node(void* node) : node_(node) {}

  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Node&) const = default;
  void* handle() const { return node_; }

  bool is_element() const;
  bool is_text() const;
  // Empty unless it is an element or attribute.
  std::string_view name() const;
  std::string_view attribute(std::string_view name) const;
  bool has_attribute(std::string_view name) const;
  std::vector<Node> attributes() const;
  // All the text within it.
  std::string text() const;
  // That of a text node, without copying.
  std::string_view own_text() const;
  std::size_t line() const;

  Node parent() const;
  Node first_child() const;
  Node next_sibling() const;
  // The first child element of that name.
  Node operator[](std::string_view name) const;
  std::vector<Node> elements() const;
  // Visits this node and all within it, in order. Returning false skips a node's children.
  void walk(const std::function<bool(Node)>& visit) const;

 private:
  void* node_ = nullptr;
};

class Document {
 public:
  explicit Document(void* document);
  Node root() const;

 private:
  std::shared_ptr<void> document_;
};

// An empty `encoding` means the one that the document declares. What mend() mends is no error.
Result<Document> parse(const Read& read, const std::string& encoding = {});
Result<Document> parse(std::string_view text);
// Takes UTF-8, and mends broken markup.
Result<Document> parse_html(std::string_view text);
// The text of a piece of HTML: "Cup &amp; <b>Saucer</b>".
std::string html_to_text(std::string_view html);

// Visits the elements that `wanted` picks by the names from the root down to them, one at a time, so that a huge
// file never becomes one tree.
Result<void> for_each_element(const Read& read, const std::string& encoding,
                              const std::function<bool(std::span<const std::string>)>& wanted,
                              const std::function<void(Node)>& visit);

// An XPath 1.0 expression whose namespace prefixes are ignored. For one thread at a time.
class Path {
 public:
  static Result<Path> compile(std::string_view expression);

  std::vector<Node> nodes(Node from) const;
  // The first node, or else the value of an expression such as concat(...).
  std::pair<Node, std::string> first(Node from) const;

 private:
  struct Compiled;
  explicit Path(std::shared_ptr<Compiled> compiled) : compiled_(std::move(compiled)) {}
  std::shared_ptr<Compiled> compiled_;
};

// "g:price" gives "price".
std::string without_prefixes(std::string_view expression);

}  // namespace pb::xml
