#include "services/worker/page/page_text.h"

#include <algorithm>

#include "common/infra/base/encoding.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/xml/xml.h"
#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

constexpr std::size_t kHeadBytesMax = 32 * kKiB;

// An unknown label is passed over.
std::string known_label(std::string_view label) {
  const std::string name = to_lower(trim(label));
  return !name.empty() && is_known_encoding(name) ? name : "";
}

// Of a value such as "text/html; charset=utf-8".
std::string charset_in(std::string_view content_type) {
  const std::string lower = to_lower(content_type);
  const auto words = split_any(lower, ";=\"' ,");
  const auto charset = std::ranges::find(words, "charset");
  return words.end() - charset >= 2 ? known_label(charset[1]) : "";
}

std::string charset_of_meta(std::string_view bytes) {
  // The declaration is ASCII in every encoding that can have one.
  std::string head(bytes.substr(0, kHeadBytesMax));
  std::ranges::replace_if(head, [](char c) { return !is_ascii(c); }, '?');
  const auto document = xml::parse_html(head);
  if (!document) return {};
  std::string label;
  document->root().walk([&](xml::Node node) {
    if (!label.empty() || node.name() != "meta") return label.empty();
    label = known_label(node.attribute("charset"));
    if (label.empty() && to_lower(node.attribute("http-equiv")) == "content-type")
      label = charset_in(node.attribute("content"));
    return false;
  });
  // A page in which the element could be read is not UTF-16, whatever it says.
  return label.starts_with("utf") || label.starts_with("unicode") || label.starts_with("ucs") ? "" : label;
}

}  // namespace

std::string decode_page(std::string_view bytes, std::string_view content_type, const std::string& encoding) {
  std::string label = encoding.empty() ? charset_in(content_type) : encoding;
  if (label.empty()) label = charset_of_meta(bytes);
  return or_throw(decode_text(bytes, label, Invalid::kReplace));
}

}  // namespace pb::worker
