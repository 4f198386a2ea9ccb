#include "services/worker/page/visible.h"

#include <algorithm>
#include <cmath>

#include "common/infra/base/text.h"
#include "services/worker/page/price_labels.h"

namespace pb::worker {
namespace {

using Box = Outline::Box;

// Merit adds up a few signs of a main price, less the distance from the heading.
constexpr double kMeritMin = -1.5;
constexpr double kDoubtMargin = 0.25;
constexpr std::size_t kTagsWeighedMax = 400;
constexpr std::size_t kCloseRunsMax = 8;
constexpr std::size_t kCardRunsMax = 14;
constexpr std::size_t kSupplyRunsMax = 80;
constexpr std::size_t kSupplyBytesMax = 90;
constexpr std::size_t kButtonBytesMax = 45;

bool leads_elsewhere(xml::Node node) {
  const std::string_view target = trim(node.attribute("href"));
  return node.name() == "a" && !target.empty() && !target.starts_with('#') && !target.starts_with("javascript");
}

// A small element with a picture or name that links to another page.
bool is_card(const Box& box) {
  bool found = false;
  box.node.walk([&](xml::Node node) {
    if (!leads_elsewhere(node)) return !found;
    node.walk([&](xml::Node inner) { return !(found = found || inner.name() == "img"); });
    found =
        found || is_one_of(node.parent().name(), {"h2", "h3", "h4"}) || (box.size() <= 3 && box.node.name() == "li");
    return false;
  });
  return found;
}

bool is_in_other_card(const Outline& page, std::size_t run) {
  return std::ranges::any_of(page.boxes_around(run), [&](const Box* box) {
    return box->size() <= kCardRunsMax && !box->holds(page.heading_run().value_or(0)) && is_card(*box);
  });
}

// Null if the run is no button's text.
xml::Node button_around(const Outline& page, std::size_t run) {
  for (const Box* box : page.boxes_around(run)) {
    if (box->size() > 3) break;
    const std::string_view names = box->node.attribute("class");
    if (is_one_of(box->node.name(), {"button", "input"}) || box->node.attribute("role") == "button" ||
        (box->node.name() == "a" && (contains(names, "btn") || contains(names, "button")))) {
      return box->node;
    }
  }
  return {};
}

// A button in a list, or with a size's name on it, is that of one variant or seller.
bool speaks_for_product(const Outline& page, xml::Node button, std::size_t run) {
  const std::string& text = page.runs()[run].text;
  const bool is_in_list = std::ranges::any_of(page.boxes_around(run), [&](const Box* box) {
    return is_one_of(box->node.name(), {"tr", "li"}) && !box->holds(page.heading_run().value_or(0));
  });
  return !is_in_list && page.box_of(button)->size() == 1 && text.find_first_of("-:(0123456789") == std::string::npos;
}

double merit_of_surroundings(const Outline& page, const PriceTag& tag) {
  bool price_class = false;
  bool current_class = false;
  bool other_amount = false;
  bool fringe = false;
  bool elsewhere = false;
  for (const Box* box : page.boxes_around(tag.end - 1)) {
    if (box->holds(page.heading_run().value_or(SIZE_MAX)) || box->size() == page.runs().size()) break;
    const Words& names = page.class_of(*box);
    if (box->size() <= kCloseRunsMax) {
      price_class = price_class || names.show(Cue::kPriceClass);
      current_class =
          current_class || (box->size() <= 4 && names.show(Cue::kCurrentClass)) || box->node.name() == "ins";
      other_amount = other_amount || (box->size() <= 4 && names.show(Cue::kOtherAmountClass));
    }
    fringe = fringe || names.show(Cue::kFringeClass) || is_one_of(box->node.name(), {"nav", "footer", "label"});
    elsewhere = elsewhere || leads_elsewhere(box->node) || (box->size() <= kCardRunsMax && is_card(*box));
  }
  const auto weigh = [](bool holds, double weight) { return holds ? weight : 0; };
  return weigh(price_class, 2) + weigh(price_class && current_class, 1) + weigh(tag.has_sign, 1.5) -
         weigh(other_amount, 5) - weigh(tag.is_in_doubt(), 1.5) - weigh(tag.role == PriceRole::kPerMeasure, 2.5) -
         weigh(fringe, 2.5) - weigh(elsewhere, 4) - weigh(split_any(tag.text, " ").size() > 4, 2.5);
}

double merit_of(const Outline& page, const PriceTag& tag) {
  const auto offset = static_cast<double>(tag.begin) - static_cast<double>(page.heading_run().value_or(0));
  const double distance = offset >= 0 ? offset : 6 - 3 * offset;
  return merit_of_surroundings(page, tag) - 0.7 * std::log2(1 + distance / 3);
}

std::optional<PriceTag> choose_by_merit(const Outline& page, const std::vector<PriceTag>& tags) {
  std::vector<std::pair<double, const PriceTag*>> weighed;
  for (const PriceTag& tag : tags) {
    const bool is_far_above = tag.begin + kTagsWeighedMax < page.heading_run().value_or(0);
    // Loose goods have no other price than that by weight.
    if (!tag.may_be_price() && tag.role != PriceRole::kPerMeasure) continue;
    if (tag.is_former || page.runs()[tag.begin].is_aside || is_far_above || weighed.size() == kTagsWeighedMax) continue;
    weighed.emplace_back(merit_of(page, tag), &tag);
  }
  std::ranges::stable_sort(weighed, std::greater<>(), [](const auto& each) { return each.first; });
  if (weighed.empty() || weighed.front().first < kMeritMin) return std::nullopt;
  const auto [merit, best] = weighed.front();
  const auto rival = std::ranges::find_if(
      weighed, [amount = best->amount](const auto& each) { return each.second->amount != amount; });
  if (rival == weighed.end()) return *best;
  // Of two prices side by side that look alike, the page's styles strike out the higher.
  const PriceTag& other = *rival->second;
  const bool side_by_side = other.begin == best->end || other.end == best->begin;
  if (side_by_side && other.role == best->role && merit - rival->first < 1) {
    const auto& [low, high] =
        std::minmax(*best, other, [](const PriceTag& a, const PriceTag& b) { return a.amount < b.amount; });
    return low.amount * Decimal(4) > high.amount ? low : *best;
  }
  return merit - rival->first < kDoubtMargin && merit < 0 ? std::nullopt : std::optional(*best);
}

}  // namespace

std::optional<PriceTag> choose_visible_price(const Outline& page, const std::vector<PriceTag>& tags) {
  auto chosen = choose_by_merit(page, tags);
  if (chosen && chosen->role == PriceRole::kPerMeasure) {
    std::vector<PriceTag> whole;
    std::ranges::copy_if(tags, std::back_inserter(whole), [&](const PriceTag& tag) {
      return tag.may_be_price() && tag.begin + kCloseRunsMax >= chosen->begin &&
             tag.begin <= chosen->end + kCloseRunsMax;
    });
    if (const auto other = choose_by_merit(page, whole)) chosen = other;
  }
  return chosen ? with_tax(tags, chosen->amount).value_or(*chosen) : chosen;
}

bool says_preorder(std::string_view text) {
  const Words words(text);
  return text.size() <= kButtonBytesMax && words.show(Cue::kPreorder) && !contains(to_lower(text), "bonus");
}

bool asks_for_bid(std::string_view text) {
  return cue_phrases(Cue::kPlaceBid).start(spaced_words(text)) && split_any(text, " ").size() <= 3;
}

BuyBox read_buy_box(const Outline& page) {
  const std::size_t heading = page.heading_run().value_or(0);
  bool is_disabled = false;
  bool says_sold_out = false;
  BuyBox box;
  for (std::size_t run = heading + 1; run < std::min(page.runs().size(), heading + kSupplyRunsMax); ++run) {
    const Outline::Run& each = page.runs()[run];
    if (each.is_aside || each.text.size() > kButtonBytesMax || is_in_other_card(page, run)) continue;
    const Words words(each.text);
    const xml::Node button = button_around(page, run);
    if (button && says_preorder(each.text)) {
      box.refusal = Availability::kPreorder;
    } else if (words.show(Cue::kSoldOut)) {
      says_sold_out = true;
      if (button && !box.refusal && speaks_for_product(page, button, run)) box.refusal = Availability::kOutOfStock;
    } else if (words.show(Cue::kBuy)) {
      if (!button || !button.has_attribute("disabled")) return {};
      is_disabled = true;
    }
    box.is_auction = box.is_auction || asks_for_bid(each.text);
  }
  if (is_disabled && says_sold_out && !box.refusal) box.refusal = Availability::kOutOfStock;
  return box;
}

Availability visible_availability(const Outline& page) {
  const std::size_t heading = page.heading_run().value_or(0);
  const std::size_t end = std::min(page.runs().size(), heading + kSupplyRunsMax);
  bool sold_out = false;
  bool in_stock = false;
  for (std::size_t run = heading - std::min<std::size_t>(heading, 2); run < end; ++run) {
    const Outline::Run& each = page.runs()[run];
    if (each.is_aside || each.text.size() > kSupplyBytesMax || run == page.heading_run()) continue;
    const Words words(each.text);
    const xml::Node node = page.boxes()[each.box].node;
    const bool is_disabled = node.has_attribute("disabled") || node.parent().has_attribute("disabled");
    if (words.show(Cue::kSoldOut)) {
      // Beside a size, it speaks of that size alone.
      sold_out = sold_out || (!in_stock && !is_one_of(node.name(), {"label", "li"}) && node.parent().name() != "label");
    } else if (says_preorder(each.text) && !leads_elsewhere(node) && !is_in_other_card(page, run)) {
      if (!in_stock && !sold_out) return Availability::kPreorder;
    } else if (words.show(Cue::kInStock) && each.text.size() < 30 && !contains(to_lower(each.text), "back in")) {
      in_stock = true;
    } else if (words.show(Cue::kBuy) && !is_disabled && !sold_out) {
      break;
    }
  }
  if (sold_out) return Availability::kOutOfStock;
  return in_stock ? Availability::kInStock : Availability::kUnknown;
}

}  // namespace pb::worker
