#include <libxml/xpath.h>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"
#include "common/infra/xml/xml.h"

namespace pb::xml {
namespace {

// Ends an expression that would take many seconds.
constexpr unsigned long kStepsMax = 200'000'000;

using Answer = Handle<xmlXPathObject, xmlXPathFreeObject>;

bool is_name_character(char c) { return is_alphanumeric(c) || c == '_' || c == '-' || c == '.' || !is_ascii(c); }

std::vector<Node> nodes_of(const Answer& answer) {
  std::vector<Node> nodes;
  if (!answer || answer->nodesetval == nullptr) return nodes;
  for (xmlNode* node : std::span(answer->nodesetval->nodeTab, static_cast<std::size_t>(answer->nodesetval->nodeNr))) {
    // A namespace node belongs to the answer, and dies with it.
    if (node->type != XML_NAMESPACE_DECL) nodes.emplace_back(node);
  }
  return nodes;
}

}  // namespace

struct Path::Compiled {
  Handle<xmlXPathContext, xmlXPathFreeContext> context{xmlXPathNewContext(nullptr)};
  Handle<xmlXPathCompExpr, xmlXPathFreeCompExpr> expression;

  Answer evaluate(Node from) const {
    context->node = static_cast<xmlNode*>(from.handle());
    context->doc = context->node->doc;
    context->opCount = 0;
    return Answer(xmlXPathCompiledEval(expression.get(), context.get()));
  }
};

std::string without_prefixes(std::string_view expression) {
  std::string plain;
  char quotation = 0;
  for (std::size_t at = 0; at < expression.size(); ++at) {
    const char c = expression[at];
    if (c == '"' || c == '\'') quotation = quotation == 0 ? c : quotation == c ? '\0' : quotation;
    if (c != ':' || quotation != 0 || plain.ends_with(':') || expression.substr(at).starts_with("::")) {
      plain += c;
      continue;
    }
    while (!plain.empty() && is_name_character(plain.back())) plain.pop_back();
  }
  return plain;
}

Result<Path> Path::compile(std::string_view expression) {
  auto compiled = std::make_shared<Compiled>();
  compiled->context->error = [](void* /*unused*/, auto* /*error*/) {};
  compiled->context->opLimit = kStepsMax;
  const std::string plain = without_prefixes(expression);
  compiled->expression.reset(
      xmlXPathCtxtCompile(compiled->context.get(), reinterpret_cast<const xmlChar*>(plain.c_str())));
  if (!compiled->expression) return Error{cat(quote(expression), " is not a valid XPath")};
  return Path(std::move(compiled));
}

std::vector<Node> Path::nodes(Node from) const { return nodes_of(compiled_->evaluate(from)); }

std::pair<Node, std::string> Path::first(Node from) const {
  const Answer answer = compiled_->evaluate(from);
  if (!answer) return {};
  if (answer->type == XPATH_NODESET) {
    const auto nodes = nodes_of(answer);
    return nodes.empty() ? std::pair<Node, std::string>() : std::pair(nodes.front(), nodes.front().text());
  }
  xmlChar* text = xmlXPathCastToString(answer.get());
  std::string value(reinterpret_cast<const char*>(text));
  xmlFree(text);
  return {Node(), std::move(value)};
}

}  // namespace pb::xml
