#include "common/infra/xml/html_source.h"

#include <gumbo.h>
#include <libxml/HTMLparser.h>

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::xml {
namespace {

constexpr std::size_t kReferenceBytesMax = 40;
// HTML5 names about as many, so a page with more only wastes time.
constexpr std::size_t kDistinctReferencesMax = 2500;
constexpr std::string_view kBlanks = " \t\r\n\f";

// Gumbo has HTML5's references. It gets no markup, on which it takes quadratic time or fails an assertion.
std::string resolve_reference(std::string_view reference) {
  // The leading letter keeps a space from being dropped.
  const std::string source = cat('x', reference);
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  GumboOutput* output = gumbo_parse_with_options(&options, source.data(), source.size());
  const GumboNode* node = output->root;
  while (node->type == GUMBO_NODE_ELEMENT) {
    const GumboVector& children = node->v.element.children;
    node = static_cast<const GumboNode*>(children.data[children.length - 1]);
  }
  std::string resolved;
  for (const char c : std::string_view(node->v.text.text).substr(1))
    resolved += is_ascii(c) && !is_alphanumeric(c) ? cat("&#", int{c}, ';') : std::string(1, c);
  gumbo_destroy_output(&options, output);
  return resolved;
}

class SourceAdapter {
 public:
  explicit SourceAdapter(std::string_view html) : rest_(html) { out_.reserve(html.size()); }

  std::string run() {
    while (!rest_.empty()) {
      add_text(take(rest_.find('<')), false);
      if (rest_.starts_with("<!--")) {
        out_ += take(rest_.find("-->", 2));
      } else if (rest_.size() > 1 && is_letter(rest_[1])) {
        add_tag();
      } else {
        out_ += take(1);
      }
    }
    return std::move(out_);
  }

 private:
  std::string_view take(std::size_t bytes) {
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void add_tag() {
    const std::string_view opening = take(rest_.find_first_of(" \t\r\n\f/>"));
    out_ += opening;
    for (std::size_t count = 0;; ++count) {
      out_ += take(rest_.find_first_not_of(" \t\r\n\f/"));
      if (rest_.empty() || rest_.front() == '>') break;
      const std::size_t size = out_.size();
      add_attribute();
      if (count >= kTagAttributesMax) out_.resize(size);
    }
    const std::string name = to_lower(opening.substr(1, 7));
    if ((name == "script" || name == "style") && !out_.ends_with('/')) add_raw_text(name);
  }

  void add_attribute() {
    out_ += take(rest_.find_first_of(" \t\r\n\f/>=", 1));
    const std::size_t equals = rest_.find_first_not_of(kBlanks);
    if (equals == std::string::npos || rest_[equals] != '=') return;
    out_ += take(rest_.find_first_not_of(kBlanks, equals + 1));
    const bool is_quoted = rest_.starts_with('"') || rest_.starts_with('\'');
    const std::size_t end =
        is_quoted ? std::min(rest_.find(rest_.front(), 1), rest_.size()) + 1 : rest_.find_first_of(" \t\r\n\f>");
    add_text(take(end), true);
  }

  // A script or style has neither tags nor references.
  void add_raw_text(std::string_view name) {
    std::size_t end = rest_.find("</");
    while (end != std::string::npos && to_lower(rest_.substr(end + 2, name.size())) != name)
      end = rest_.find("</", end + 2);
    out_ += take(end);
  }

  void add_text(std::string_view text, bool is_attribute) {
    for (std::size_t at = text.find('&'); at != std::string::npos; at = text.find('&')) {
      out_ += text.substr(0, at);
      text.remove_prefix(at);
      std::size_t end = text.starts_with("&#") ? 2 : 1;
      while (end < std::min(text.size(), kReferenceBytesMax) && is_alphanumeric(text[end])) ++end;
      const bool is_closed = text.substr(end).starts_with(';');
      const std::string_view reference = text.substr(0, is_closed ? end + 1 : end);
      // In a link, "&copy=1" is a parameter.
      out_ += (is_attribute && !is_closed) || is_known_to_libxml(reference) ? reference : resolved(reference);
      text.remove_prefix(reference.size());
    }
    out_ += text;
  }

  // A browser reads the numbers from 128 to 159 as windows-1252, so "&#128;" is a euro sign.
  static bool is_known_to_libxml(std::string_view reference) {
    const std::string name(reference.substr(1, reference.size() - (reference.ends_with(';') ? 2 : 1)));
    if (!name.starts_with('#'))
      return name.empty() ||
             (reference.ends_with(';') && htmlEntityLookup(reinterpret_cast<const xmlChar*>(name.c_str())) != nullptr);
    const bool is_hex = name[1] == 'x' || name[1] == 'X';
    const unsigned long number = std::strtoul(name.c_str() + (is_hex ? 2 : 1), nullptr, is_hex ? 16 : 10);
    return reference.ends_with(';') && (number < 128 || number > 159);
  }

  std::string_view resolved(std::string_view reference) {
    const auto known = references_.find(reference);
    if (known != references_.end()) return known->second;
    if (references_.size() == kDistinctReferencesMax) return reference;
    return references_[reference] = resolve_reference(reference);
  }

  std::string_view rest_;
  std::string out_;
  std::unordered_map<std::string_view, std::string> references_;
};

}  // namespace

std::string adapt_to_libxml(std::string_view html) { return SourceAdapter(html).run(); }

}  // namespace pb::xml
