#include "services/worker/page/card_price.h"

#include <algorithm>

#include "common/infra/base/text.h"
#include "services/worker/page/price_labels.h"

namespace pb::worker {
namespace {

bool has_class(const Outline& page, const PriceTag& tag, Cue cue) {
  return std::ranges::any_of(page.boxes_around(tag.begin), [&](const Outline::Box* box) {
    return box->size() <= tag.end - tag.begin + 1 && page.class_of(*box).show(cue);
  });
}

bool is_within(const Outline& page, const PriceTag& tag, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(page.boxes_around(tag.end - 1),
                             [&](const Outline::Box* box) { return is_one_of(box->node.name(), names); });
}

// Keeps the tags that pass, unless none does.
template <typename Test>
void prefer_tags(std::vector<PriceTag>& tags, const Test& test) {
  if (std::ranges::any_of(tags, test)) std::erase_if(tags, [&](const PriceTag& tag) { return !test(tag); });
}

}  // namespace

std::vector<PriceTag> find_product_prices(const Outline& page, const PriceContext& context) {
  std::vector<PriceTag> tags = find_price_tags(page, 0, page.runs().size(), context);
  std::erase_if(tags, [&](const PriceTag& tag) {
    MarkEvidence unused;
    const auto price = read_price(tag.text, {context.currency.value_or(kEuro), context.decimal_mark}, unused);
    if (!price || !tag.may_be_price()) return true;
    // "AMD 5600 Cooler" has a currency's code in it.
    const std::size_t unknown = split_any(price->unknown_words, " ").size();
    return unknown > 3 || (unknown > 0 && (!tag.has_sign || is_within(page, tag, {"h1", "h2", "h3", "h4", "h5"}) ||
                                           price->money.currency != context.currency.value_or(price->money.currency)));
  });
  return tags;
}

std::optional<PriceTag> choose_card_price(const Outline& page, std::span<const PriceTag> tags) {
  std::vector<PriceTag> left(tags.begin(), tags.end());
  settle_labels(left);
  const std::vector<PriceTag> all = left;
  std::erase_if(left,
                [](const PriceTag& tag) { return !tag.may_be_price() || (tag.is_former && !tag.is_former_by_class); });
  if (left.empty()) return std::nullopt;
  prefer_tags(left, [](const PriceTag& tag) { return tag.has_sign; });
  prefer_tags(left, [](const PriceTag& tag) { return !tag.is_former; });
  prefer_tags(left, [](const PriceTag& tag) { return tag.tax_included != false; });
  prefer_tags(left, [&](const PriceTag& tag) { return !has_class(page, tag, Cue::kOtherAmountClass); });
  prefer_tags(left, [&](const PriceTag& tag) { return has_class(page, tag, Cue::kPriceClass); });

  PriceTag first = left.front();
  if (const auto gross = with_tax(all, first.amount)) return gross;
  const auto other = std::ranges::find_if(left, [&](const PriceTag& tag) { return tag.amount != first.amount; });
  if (other == left.end()) return first;
  if (other->begin == first.end + 1 && is_one_of(page.runs()[first.end].text, {"-", "–", "—", "~"})) {
    first.is_lowest_of_range = true;
    return first;
  }
  const auto is_current = [&](const PriceTag& tag) {
    return has_class(page, tag, Cue::kCurrentClass) || is_within(page, tag, {"ins"});
  };
  if (is_current(first) != is_current(*other)) return is_current(first) ? first : *other;
  // Of two prices side by side that look alike, the page's styles strike out the higher.
  const bool is_reduced =
      other->begin <= first.end + 1 && other->amount < first.amount && other->amount * Decimal(4) > first.amount;
  return is_reduced ? *other : first;
}

}  // namespace pb::worker
