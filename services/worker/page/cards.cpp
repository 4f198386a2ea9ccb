#include "services/worker/page/cards.h"

#include <algorithm>
#include <map>

#include "common/domain/offer/value_words.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/page/card_boxes.h"
#include "services/worker/page/card_price.h"
#include "services/worker/page/visible.h"

namespace pb::worker {
namespace {

constexpr std::size_t kBadgeBytesMax = 45;
// A product's own price, button and stock follow its heading within so many runs.
constexpr std::size_t kOwnProductRuns = 60;
// No page suggests more products than this without saying so.
constexpr std::size_t kUncaptionedSuggestionsMax = 12;
constexpr std::size_t kWaysToBuyMax = 4;

// Whether a run lies in an element, other than the page's main part, that passes the test.
template <typename Test>
bool lies_in(const Outline& page, std::size_t run, std::size_t runs_min, const Test& test) {
  return std::ranges::any_of(page.boxes_around(run), [&](const Outline::Box* box) {
    return box->size() > runs_min && !box->holds(page.heading_run().value_or(SIZE_MAX)) &&
           box->size() < page.runs().size() && test(*box);
  });
}

bool is_page_frame(const Outline::Box& box) { return is_one_of(box.node.name(), {"header", "nav", "footer", "aside"}); }

bool is_in_fringe(const Outline& page, std::size_t run, std::size_t runs_min) {
  return lies_in(page, run, runs_min, [&](const Outline::Box& box) {
    return is_page_frame(box) || page.class_of(box).show(Cue::kFringeClass) ||
           page.class_of(box).show(Cue::kFilterClass);
  });
}

// The amounts of a price filter each link to an address of their own, under a caption that links to none.
bool is_price_filter(const Outline& page, const Card& card) {
  if (card.tags.size() < 2) return false;
  const std::string_view first = link_around(page, card.tags.front().begin);
  const std::string_view last = link_around(page, card.tags.back().begin);
  return !first.empty() && !last.empty() && first != last && link_around(page, card.title_run).empty();
}

// The largest set of cards of one make. Cards with the query's words count for more, and those in a menu or a carousel
// for less.
std::vector<Card> choose_results(const Outline& page, const std::vector<Card>& cards, const Words& query) {
  struct Group {
    std::vector<Card> cards;
    double weight = 0;
  };
  std::map<std::string, Group> groups;
  for (const Card& card : cards) {
    const std::size_t size = card.box->size();
    if (page.runs()[card.title_run].is_aside || is_page_frame(*card.box) || is_price_filter(page, card) ||
        lies_in(page, card.title_run, size, is_page_frame)) {
      continue;
    }
    const bool is_fringe = is_in_fringe(page, card.title_run, size);
    std::string make = cat(is_fringe, card.link.empty());
    for (const Outline::Box* box : page.boxes_around(card.title_run)) {
      if (!is_one_of(box->node.name(), {"b", "strong", "em", "mark", "span", "div"}))
        make += cat(' ', box->node.name());
      if (box == card.box) break;
    }
    Group& group = groups[make];
    group.cards.push_back(card);
    group.weight += (is_fringe ? 0.2 : 1) * (1 + 3 * query.share_in(Words(card.title)));
  }
  const auto best = std::ranges::max_element(groups, {}, [](const auto& entry) { return entry.second.weight; });
  return best == groups.end() ? std::vector<Card>() : std::move(best->second.cards);
}

bool is_in_card(const std::vector<Card>& cards, std::size_t run) {
  const auto after = std::ranges::upper_bound(cards, run, {}, [](const Card& card) { return card.box->begin; });
  return after != cards.begin() && std::prev(after)->box->holds(run);
}

// Whether the heading has a price, a button or a stock of its own, so that the cards are only suggestions.
bool has_own_product(const Outline& page, const std::vector<PriceTag>& tags, const std::vector<Card>& cards) {
  if (!page.heading_run() || Words(page.heading()).show(Cue::kSearch)) return false;
  const std::size_t heading = *page.heading_run();
  if (is_in_card(cards, heading)) return cards.size() == 1;
  const auto is_own = [&](std::size_t run) {
    return run >= heading && run < heading + kOwnProductRuns && !is_in_card(cards, run) && !page.runs()[run].is_aside &&
           !is_in_fringe(page, run, 0) && (run < cards.front().box->begin || cards.front().box->begin < heading);
  };
  const bool has_price = std::ranges::any_of(
      tags, [&](const PriceTag& tag) { return is_own(tag.begin) && link_around(page, tag.begin).empty(); });
  bool has_button = false;
  for (std::size_t run = heading; run < std::min(heading + kOwnProductRuns, page.runs().size()); ++run) {
    const std::string& text = page.runs()[run].text;
    if (text.size() > 2 * kBadgeBytesMax || has_digit(text) || !is_own(run)) continue;
    has_button = has_button || Words(text).show(Cue::kBuy) || Words(text).show(Cue::kSoldOut);
  }
  const bool is_frame = is_in_fringe(page, cards.front().title_run, cards.front().box->size());
  return (has_price && has_button) ||
         ((has_price || has_button || is_frame) && cards.size() <= kUncaptionedSuggestionsMax) ||
         (cards.back().box->end <= heading && cards.size() <= kUncaptionedSuggestionsMax);
}

struct Badges {
  Availability bad_news = Availability::kUnknown;
  bool is_in_stock = false;
  bool has_working_button = false;
  bool takes_bids = false;

  bool is_auction() const { return takes_bids && !has_working_button; }
};

Badges badges_of(const Outline& page, const Card& card) {
  Badges badges;
  for (std::size_t run = card.box->begin; run < card.box->end; ++run) {
    const std::string& text = page.runs()[run].text;
    if (text.size() > kBadgeBytesMax || contains(card.title, text)) continue;
    const Words words(text);
    const std::string spaced = spaced_words(text);
    const std::string key = name_key(text);
    const xml::Node node = page.boxes()[page.runs()[run].box].node;
    // Only a plain phrase counts: "nicht spülmaschinenfest" is no news about stock.
    const bool is_about_stock = value_words(ValueWord::kInStock).found_in(spaced) ||
                                value_words(ValueWord::kBackorder).hold(key) ||
                                value_words(ValueWord::kSoldOut).hold(key);
    const Availability said = words.show(Cue::kSoldOut) ? Availability::kOutOfStock
                              : says_preorder(text)     ? Availability::kPreorder
                              : is_about_stock          ? read_availability(text)
                                                        : Availability::kUnknown;
    if (said != Availability::kUnknown && said != Availability::kInStock) badges.bad_news = said;
    badges.is_in_stock =
        badges.is_in_stock || (said == Availability::kInStock && !is_one_of(node.name(), {"h4", "h5", "dt"}));
    if (words.show(Cue::kBuy) && !node.has_attribute("disabled") && !node.parent().has_attribute("disabled"))
      badges.has_working_button = true;
    badges.takes_bids = badges.takes_bids || asks_for_bid(text);
  }
  return badges;
}

std::string image_of(const Card& card) {
  std::string image;
  card.box->node.walk([&](xml::Node node) {
    if (node.name() != "img" || !image.empty()) return image.empty();
    // An image that loads late has a placeholder in `src`.
    for (const char* name : {"data-src", "data-original", "data-lazy-src", "src"}) {
      if (image.empty() && !trim(node.attribute(name)).starts_with("data:")) image = trim(node.attribute(name));
    }
    return false;
  });
  return image;
}

}  // namespace

std::vector<Record> read_cards(const Outline& page, const PriceContext& context, std::string_view query) {
  const std::vector<PriceTag> tags = find_product_prices(page, context);
  const Words wanted(query);
  std::vector<Card> cards = choose_results(page, find_cards(page, tags), wanted);
  if (cards.empty() || has_own_product(page, tags, cards)) return {};
  // "Subscribe and save" and "One-time purchase" are ways to buy the page's own product.
  const auto is_way_to_buy = [](const Card& card) {
    return card.link.empty() && Words(card.title).show(Cue::kSubscription);
  };
  if (cards.size() <= kWaysToBuyMax && std::ranges::any_of(cards, is_way_to_buy)) return {};
  // A lone element with a price is more often an advertisement than a result.
  const bool has_the_words =
      wanted.empty() ? Words(page.heading()).show(Cue::kSearch) : wanted.share_in(Words(cards[0].title)) >= 0.5;
  if (cards.size() == 1 &&
      (cards[0].link.empty() || !has_the_words || cards[0].box->holds(page.heading_run().value_or(SIZE_MAX))))
    return {};
  cards.resize(std::min(cards.size(), 4 * kOffersPerReplyMax));

  std::vector<Badges> badges;
  badges.reserve(cards.size());
  for (const Card& card : cards) badges.push_back(badges_of(page, card));
  // Some themes put the badge on every card, and show it by styles that are not on the page.
  const bool is_on_all = cards.size() > 2 && std::ranges::all_of(badges, [](const Badges& each) {
                           return each.bad_news == Availability::kOutOfStock;
                         });
  std::vector<Record> records;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    const auto price = choose_card_price(page, cards[i].tags);
    if (!price || badges[i].is_auction()) continue;
    const bool is_contradicted = is_on_all && (badges[i].is_in_stock || badges[i].has_working_button);
    Record& record = records.emplace_back();
    record[Field::kTitle] = {cards[i].title};
    record[Field::kUrl] = {std::string(cards[i].link)};
    record[Field::kImage] = {image_of(cards[i])};
    record[Field::kPrice] = {price->text};
    if (price->tax_included == false) record[Field::kTaxIncluded] = {"false"};
    if (price->is_lowest_of_range) record[Field::kFromPrice] = {"true"};
    if (badges[i].bad_news != Availability::kUnknown) {
      if (!is_contradicted) record[Field::kAvailability] = {std::string(kAvailabilityNames[badges[i].bad_news])};
    } else if (badges[i].is_in_stock) {
      record[Field::kAvailability] = {"in_stock"};
    }
  }
  return records;
}

}  // namespace pb::worker
