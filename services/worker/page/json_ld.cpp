#include "common/infra/base/text.h"
#include "services/worker/page/markup.h"

namespace pb::worker {
namespace {

// Copies a string from after its opening quote, without stray backslashes and line breaks. Returns where it ends.
std::size_t copy_string(std::string_view text, std::size_t at, std::string& out) {
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] != '\\') {
      out += static_cast<unsigned char>(text[at]) < ' ' ? ' ' : text[at];
    } else if (contains("\"\\/bfnrtu", text.substr(at + 1, 1))) {
      out += text.substr(at++, 2);
    }
  }
  out += '"';
  return at;
}

// Drops comments, trailing commas and whatever wraps the values, and puts values that follow each other in a list.
std::string mend(std::string_view text) {
  std::string mended = "[";
  std::size_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (text.substr(at).starts_with("/*") || text.substr(at).starts_with("//")) {
      const bool is_block = text[at + 1] == '*';
      at = std::min(text.find(is_block ? "*/" : "\n", at + 2), text.size()) + (is_block ? 1 : 0);
    } else if (c == '{' || c == '[') {
      if (depth++ == 0 && mended.size() > 1) mended += ',';
      mended += c;
    } else if (depth > 0 && !is_space(c)) {
      const bool closes = c == '}' || c == ']';
      if (closes && mended.ends_with(',')) mended.pop_back();
      depth -= closes ? 1 : 0;
      mended += c;
      if (c == '"') at = copy_string(text, at + 1, mended);
    }
  }
  return mended + ']';
}

}  // namespace

std::vector<json::Document> read_json_ld(const Outline& page) {
  std::vector<json::Document> documents;
  for (const xml::Node script : page.scripts()) {
    if (!contains(to_lower(script.attribute("type")), "ld+json")) continue;
    std::string text = replace_all(script.text(), "<![CDATA[", "");
    if (!contains(text, "\"")) text = replace_all(text, "&quot;", "\"");
    if (auto document = json::parse(mend(text))) documents.push_back(std::move(*document));
  }
  return documents;
}

}  // namespace pb::worker
