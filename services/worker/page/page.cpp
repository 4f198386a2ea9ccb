#include "services/worker/page/page.h"

#include <algorithm>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "services/worker/page/cards.h"
#include "services/worker/page/own_product.h"
#include "services/worker/page/page_links.h"
#include "services/worker/page/visible.h"
#include "services/worker/reading/cell_values.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/reading/xml_item.h"

namespace pb::worker {
namespace {

// A challenge says little. A shop's own page that mentions a captcha says much more.
constexpr std::size_t kChallengeBytesMax = 1500;
constexpr std::size_t kBareBytesMax = 150;
constexpr std::size_t kLinksMax = 200;
constexpr std::size_t kCardsBesideAProductMax = 8;

std::string shown_text(const Outline& page) { return cat(page.title(), ' ', page.text_of(page.boxes().front())); }

bool shows_challenge(const Outline& page, std::string_view html) {
  const std::string text = shown_text(page);
  if (text.size() > kChallengeBytesMax)
    return Words(page.title()).show(Cue::kChallenge) && !Words(page.title()).show(Cue::kSearch);
  const auto has_any = [&](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(html, mark); });
  };
  // A search for "captcha" that finds nothing repeats the word.
  if (Words(cat(page.title(), ' ', page.heading())).show(Cue::kSearch)) return false;
  return Words(text).show(Cue::kChallenge) ||
         has_any({"challenge-form", "_chl_opt", "captcha-delivery", "px-captcha", "_Incapsula_"}) ||
         (text.size() <= kBareBytesMax && has_any({"captcha", "turnstile"}));
}

// Reads a price as it is shown, and everything else as plain text.
class ShownItem final : public XmlItem {
 public:
  ShownItem(xml::Node element, PathCache& paths, const Outline& page, const config::Retailer& retailer)
      : XmlItem(element, paths), element_(element), paths_(paths), page_(page), retailer_(retailer) {}

  Cell at(std::string_view path) const override {
    const auto [node, text] = paths_[path].first(element_);
    const bool is_price = std::ranges::any_of(std::array{Field::kPrice, Field::kSalePrice}, [&](Field field) {
      const auto& rule = retailer_.mapping.rules[field];
      return rule && has(rule->paths(), path);
    });
    // A stock line often holds both badges, and hides one.
    const auto& stock = retailer_.mapping.rules[Field::kAvailability];
    const Outline::Box* box = node.is_element() && stock && has(stock->paths(), path) ? page_.box_of(node) : nullptr;
    if (box != nullptr) return {page_.text_of(*box)};
    if (!is_price || !node.is_element()) return {tidy(text)};
    return {price_text_of(page_, node, {retailer_.terms.currency, retailer_.decimal_mark})};
  }

 private:
  xml::Node element_;
  PathCache& paths_;
  const Outline& page_;
  const config::Retailer& retailer_;
};

class PageReader {
 public:
  PageReader(const Outline& page, const PageRequest& request)
      : page_(page),
        request_(request),
        retailer_(request.retailer),
        context_{retailer_.terms.currency, retailer_.decimal_mark},
        base_(page.meta("base").empty() ? request.url : read_link(page.meta("base"), request.url, false)) {}

  PageContent read() {
    if (retailer_.items && !request_.must_be_product) {
      read_items();
      is_list_ = !content_.records.empty() || !content_.links.empty();
    } else {
      read_markup();
    }
    const std::string& links = std::get<config::HtmlSettings>(retailer_.source).links;
    if (!links.empty() && !request_.must_be_product && content_.records.empty()) {
      content_.links.clear();
      for (const xml::Node link : paths_[links].nodes(page_.root()))
        add_link(link.is_element() ? std::string(link.attribute("href")) : link.text());
    }
    for (Record& record : content_.records) {
      std::string& url = record[Field::kUrl].text;
      url = read_link(url, base_, false);
      record[Field::kImage].text = read_link(record[Field::kImage].text, base_, true);
      if (url.empty() && request_.must_be_product) url = request_.url;
    }
    if (is_list_) content_.page_links = find_page_links(page_, request_.url, base_, content_.records);
    return std::move(content_);
  }

 private:
  void add_link(std::string_view reference) {
    if (content_.links.size() == kLinksMax) return;
    std::string link = read_link(reference.substr(0, reference.find('#')), base_, false);
    if (!link.empty() && link != request_.url && !has(content_.links, link)) content_.links.push_back(std::move(link));
  }

  void read_items() {
    const Layout layout(retailer_.mapping, {}, {});
    content_.format = "XPaths";
    for (const xml::Node element : paths_[retailer_.items.value()].nodes(page_.root())) {
      if (content_.records.size() == 4 * kOffersPerReplyMax) break;
      Record record;
      layout.fill(ShownItem(element, paths_, page_, retailer_), record);
      if (record[Field::kPrice].text.empty() && !record[Field::kUrl].text.empty()) {
        add_link(record[Field::kUrl].text);
      } else {
        content_.records.push_back(std::move(record));
      }
    }
  }

  // Without `items`, the user's XPaths start at the page, and replace what was found there.
  void apply_fields() {
    if (retailer_.items) return;
    Record stated;
    Layout(retailer_.mapping, {}, {}).fill(ShownItem(page_.root(), paths_, page_, retailer_), stated);
    if (retailer_.mapping.covers(Field::kPrice)) {
      content_.lacks_price = stated[Field::kPrice].text.empty();
      content_.records.resize(content_.lacks_price ? 0 : 1);
      content_.format = "XPaths";
    }
    for (Record& record : content_.records) {
      for (const Field field : kFields) {
        if (!stated[field].text.empty()) record[field] = stated[field];
      }
      if (record[Field::kTitle].text.empty()) record[Field::kTitle].text = page_.heading();
      if (!stated.shipping.empty()) record.shipping = stated.shipping;
      if (!stated.breaks.empty()) record.breaks = stated.breaks;
    }
  }

  // The cards on such a page are suggestions, however many they are. "product.group" is the type of a category.
  bool is_marked_as_one_product(const std::vector<const MarkedProduct*>& own) const {
    const std::string_view type = page_.meta("og:type");
    if (request_.must_be_product || (contains(type, "product") && type != "product.group")) return true;
    const Words heading(page_.heading());
    return !heading.show(Cue::kSearch) && std::ranges::any_of(own, [&](const MarkedProduct* product) {
      return product->has_price() && !product->is_listed && Words(product->name).likeness(heading) >= 0.5;
    });
  }

  // "You searched: tin mug", in any language.
  bool heading_repeats_query() const {
    const std::size_t colon = page_.heading().rfind(':');
    return colon != std::string::npos && !request_.query.empty() &&
           Words(page_.heading().substr(colon + 1)).likeness(Words(request_.query)) == 1;
  }

  void read_markup() {
    std::vector<MarkedProduct> products;
    const auto json_ld = read_json_ld(page_);
    const auto microdata = read_microdata(page_, context_);
    find_products(json_ld, "JSON-LD", products);
    find_products(microdata, "microdata", products);
    const bool says_product = request_.must_be_product || contains(page_.meta("og:type"), "product");
    const Words heading(page_.heading());
    const bool is_search =
        !says_product && (heading.show(Cue::kSearch) || heading.likeness(Words(request_.query)) == 1);
    const auto own = find_own_products(page_, products);
    const bool is_sure =
        says_product || (!own.empty() && (!is_search || (own.size() == products.size() && own.size() <= 2)));
    std::vector<Record> cards;
    if (!is_marked_as_one_product(own) && retailer_.mapping.paths().empty())
      cards = read_cards(page_, context_, request_.query);
    // The first product of a list may pass for the page's own.
    const bool is_list = cards.size() > (is_sure ? kCardsBesideAProductMax : 0);
    if (is_list || (!is_sure && (is_search || visible_availability(page_) != Availability::kOutOfStock))) {
      read_list(products);
      // Markup says more than a card shows, but may cover only some of the results.
      if (is_list && cards.size() > content_.records.size())
        content_ = {.records = std::move(cards), .format = "the visible results"};
      is_list_ = !content_.records.empty() || !content_.links.empty();
      if (content_.records.empty() && content_.links.empty()) find_result_links();
      if (!content_.records.empty() || !content_.links.empty() || heading.show(Cue::kSearch)) return;
      if (!is_sure && heading_repeats_query()) return;
    }
    content_ = read_own_product(page_, own, context_);
    apply_fields();
    content_.lacks_price = content_.lacks_price && is_sure;
  }

  void read_list(const std::vector<MarkedProduct>& products) {
    for (const MarkedProduct& product : products) {
      if (product.is_aside || (product.name.empty() && product.has_price())) continue;
      if (!product.has_price()) {
        add_link(product.url);
      } else if (content_.format.empty() || content_.format == product.format) {
        content_.format = product.format;
        std::ranges::copy_if(product.records, std::back_inserter(content_.records),
                             [](const Record& record) { return !record[Field::kPrice].text.empty(); });
      }
    }
    // They are the same results again, in another kind of markup.
    std::erase_if(content_.links, [&](const std::string& link) {
      return std::ranges::any_of(content_.records, [&](const Record& record) {
        return read_link(record[Field::kUrl].text, base_, false) == link;
      });
    });
  }

  // With no markup at all, a result is a link that has the words of the query.
  void find_result_links() {
    const Words query(request_.query);
    const Words heading(page_.heading());
    if (query.empty() || (query.share_in(heading) == 1 && !heading.show(Cue::kSearch) && heading.likeness(query) < 1))
      return;
    for (const Outline::Box& box : page_.boxes()) {
      if (box.node.name() != "a" || box.size() == 0 || page_.runs()[box.begin].is_aside) continue;
      const Words words(page_.text_of(box));
      if (query.share_in(words) >= 0.6 && !words.show(Cue::kSearch)) add_link(box.node.attribute("href"));
    }
  }

  const Outline& page_;
  const PageRequest& request_;
  const config::Retailer& retailer_;
  const PriceContext context_;
  const std::string base_;
  PathCache paths_;
  PageContent content_;
  bool is_list_ = false;
};

}  // namespace

std::string PageContent::page_after(std::size_t number) const {
  const auto next = std::ranges::find_if(
      page_links, [&](const PageLink& link) { return link.number == 0 || link.number == number + 1; });
  return next == page_links.end() ? "" : next->url;
}

PageContent read_page(std::string_view html, const PageRequest& request) {
  const auto document = xml::parse_html(html);
  if (!document) throw SourceError("the page cannot be read: " + document.error().message);
  const Outline page(document->root());
  PageContent content = PageReader(page, request).read();
  if (!content.records.empty()) return content;
  if (shows_challenge(page, html)) throw SourceError("the shop answered with a challenge page", Status::kBlocked);
  const bool is_bare = page.text_of(page.boxes().front()).size() <=
                       (Words(page.root().text()).show(Cue::kNeedsScript) ? kBareBytesMax / 2 : 0);
  if (content.links.empty() && is_bare && !page.scripts().empty()) {
    throw SourceError(request.retailer.renders_pages()
                          ? "the page shows nothing, even after its scripts have run"
                          : "the page shows nothing without JavaScript; set `render = true`");
  }
  return content;
}

bool is_challenge(std::string_view html) {
  const auto document = xml::parse_html(html);
  return document && shows_challenge(Outline(document->root()), html);
}

}  // namespace pb::worker
