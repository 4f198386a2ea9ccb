#include <libxml/tree.h>

#include "common/infra/base/handle.h"
#include "common/infra/xml/xml.h"

namespace pb::xml {
namespace {

xmlNode* raw(const Node& node) { return static_cast<xmlNode*>(node.handle()); }
std::string_view view(const xmlChar* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }
void free_text(xmlChar* text) { xmlFree(text); }

const xmlAttr* find_attribute(const Node& node, std::string_view name) {
  for (const xmlAttr* each = node.is_element() ? raw(node)->properties : nullptr; each != nullptr; each = each->next) {
    if (view(each->name) == name) return each;
  }
  return nullptr;
}

}  // namespace

bool Node::is_element() const { return node_ != nullptr && raw(*this)->type == XML_ELEMENT_NODE; }

bool Node::is_text() const {
  return node_ != nullptr && (raw(*this)->type == XML_TEXT_NODE || raw(*this)->type == XML_CDATA_SECTION_NODE);
}

std::string_view Node::name() const {
  return is_element() || (node_ != nullptr && raw(*this)->type == XML_ATTRIBUTE_NODE) ? view(raw(*this)->name) : "";
}

std::string_view Node::attribute(std::string_view name) const {
  const xmlAttr* found = find_attribute(*this, name);
  return found == nullptr ? "" : Node(found->children).own_text();
}

bool Node::has_attribute(std::string_view name) const { return find_attribute(*this, name) != nullptr; }

std::vector<Node> Node::attributes() const {
  std::vector<Node> all;
  for (xmlAttr* each = is_element() ? raw(*this)->properties : nullptr; each != nullptr; each = each->next)
    all.emplace_back(each);
  return all;
}

std::string Node::text() const {
  if (node_ == nullptr) return {};
  if (const Node only = first_child(); only.is_text() && !only.next_sibling()) return std::string(only.own_text());
  return std::string(view(Handle<xmlChar, free_text>(xmlNodeGetContent(raw(*this))).get()));
}

std::string_view Node::own_text() const { return is_text() ? view(raw(*this)->content) : ""; }

std::size_t Node::line() const { return static_cast<std::size_t>(std::max(xmlGetLineNo(raw(*this)), 0L)); }

Node Node::parent() const {
  const Node above(node_ == nullptr ? nullptr : raw(*this)->parent);
  return above.is_element() ? above : Node();
}

Node Node::first_child() const { return Node(is_element() ? raw(*this)->children : nullptr); }
Node Node::next_sibling() const { return Node(node_ == nullptr ? nullptr : raw(*this)->next); }

Node Node::operator[](std::string_view name) const {
  Node child = first_child();
  while (child && child.name() != name) child = child.next_sibling();
  return child;
}

std::vector<Node> Node::elements() const {
  std::vector<Node> children;
  for (Node child = first_child(); child; child = child.next_sibling()) {
    if (child.is_element()) children.push_back(child);
  }
  return children;
}

void Node::walk(const std::function<bool(Node)>& visit) const {
  for (Node at = *this; at;) {
    if (visit(at) && at.first_child()) {
      at = at.first_child();
      continue;
    }
    while (at != *this && !at.next_sibling()) at = at.parent();
    at = at == *this ? Node() : at.next_sibling();
  }
}

Document::Document(void* document) : document_(static_cast<xmlDoc*>(document), xmlFreeDoc) {}

Node Document::root() const { return Node(xmlDocGetRootElement(static_cast<xmlDoc*>(document_.get()))); }

}  // namespace pb::xml
