#include <algorithm>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/json/writer.h"
#include "services/worker/page/markup.h"
#include "services/worker/page/price_tags.h"

namespace pb::worker {
namespace {

constexpr std::size_t kItemDepthMax = 12;

bool is_item(xml::Node node) {
  return node.has_attribute("itemscope") || node.has_attribute("itemtype") || node.has_attribute("typeof");
}

// "http://schema.org/Product" and "schema:name" give their last word.
std::string_view last_word(std::string_view name) { return trim(name.substr(name.find_last_of("/:#") + 1)); }

std::vector<std::string_view> properties_of(xml::Node node) {
  const std::string_view rdfa = node.attribute("property");
  const bool is_open_graph = rdfa.starts_with("og:") || rdfa.starts_with("product:");
  std::vector<std::string_view> names =
      split_any(node.has_attribute("itemprop") || is_open_graph ? node.attribute("itemprop") : rdfa, " ");
  std::ranges::transform(names, names.begin(), last_word);
  // Others are not read, and one such as "description" may hold the whole page.
  std::erase_if(
      names, [](std::string_view name) { return !is_plain_name(name) || is_one_of(name, {"description", "review"}); });
  names.resize(std::min<std::size_t>(names.size(), 2));
  return names;
}

class Rewriter {
 public:
  Rewriter(const Outline& page, const PriceContext& context) : page_(page), context_(context) {}

  std::string rewrite() {
    out_.begin_array();
    page_.root().walk([&](xml::Node node) {
      if (is_item(node) && (properties_of(node).empty() || !within_item(node))) write_item(node, 0);
      return true;
    });
    // Some pages mark a price and name no item around it.
    write_members(out_.begin_object().key("@type").text("Offer"), page_.root(), 0);
    return out_.end_object().end_array().take();
  }

 private:
  static bool within_item(xml::Node node) {
    for (node = node.parent(); node && !is_item(node);) node = node.parent();
    return static_cast<bool>(node);
  }

  void write_item(xml::Node item, std::size_t depth) {
    const Outline::Box* box = page_.box_of(item);
    out_.begin_object().key("@type").text(
        last_word(item.attribute(item.has_attribute("typeof") ? "typeof" : "itemtype")));
    out_.flag_if_set("@aside", page_.is_aside(item));
    out_.flag_if_set("@heading", box != nullptr && box->holds(page_.heading_run().value_or(SIZE_MAX)));
    write_members(out_, item, depth);
    out_.end_object();
  }

  // A name that is repeated stays so. The reader takes the first, or goes through all.
  void write_members(json::Writer& out, xml::Node item, std::size_t depth) {
    item.walk([&](xml::Node node) {
      if (node == item || !node.is_element()) return node == item;
      if (page_.is_aside(node) && !page_.is_aside(item) && !is_item(node)) return false;
      auto names = properties_of(node);
      if (is_item(node)) names.resize(depth < kItemDepthMax ? std::min<std::size_t>(names.size(), 1) : 0);
      for (const std::string_view name : names) {
        out.key(name);
        if (is_item(node)) {
          write_item(node, depth + 1);
          continue;
        }
        out.text(clip(value_of(node, name), kUrlBytesMax));
        if (name == "name") out.text_if_any("@linked", link_around(node));
      }
      return !is_item(node);
    });
  }

  static std::string_view link_around(xml::Node name) {
    for (const xml::Node node : {name, name.parent(), name.parent().parent(), name["a"]}) {
      if (node.name() == "a") return node.attribute("href");
    }
    return {};
  }

  std::string value_of(xml::Node node, std::string_view property) const {
    const std::string_view content = trim(node.attribute("content"));
    if (property == "price" || property == "lowPrice") {
      MarkEvidence unused;
      const bool is_amount = static_cast<bool>(read_price(content, {context_.currency.value_or(kEuro), '.'}, unused));
      return is_amount || !node.first_child() ? std::string(content) : price_text_of(page_, node, context_);
    }
    if (node.has_attribute("content")) return std::string(content);
    for (const char* key : {"href", "src", "resource"}) {
      if (node.has_attribute(key) && property != "name" && property != "brand") return std::string(node.attribute(key));
    }
    const Outline::Box* box = page_.box_of(node);
    return box == nullptr || box->size() <= 1 ? tidy(node.text()) : page_.text_of(*box);
  }

  const Outline& page_;
  const PriceContext& context_;
  json::Writer out_;
};

}  // namespace

std::vector<json::Document> read_microdata(const Outline& page, const PriceContext& context) {
  std::vector<json::Document> documents;
  if (auto document = json::parse(Rewriter(page, context).rewrite())) documents.push_back(std::move(*document));
  return documents;
}

}  // namespace pb::worker
