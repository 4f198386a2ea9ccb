#include "services/worker/page/card_price.h"

#include <algorithm>

#include "common/domain/money/price_words.h"
#include "common/infra/base/text.h"

namespace pb::worker {
namespace {

// An element with more runs than this holds more than an amount and its label.
constexpr std::size_t kLabelledRunsMax = 4;

// The run after the tag, if the same small element holds both.
std::string_view text_after(const Outline& page, const PriceTag& tag) {
  const bool is_close = std::ranges::any_of(page.boxes_around(tag.end - 1), [&](const Outline::Box* box) {
    return box->holds(tag.end) && box->size() <= kLabelledRunsMax + (tag.end - tag.begin);
  });
  return is_close ? std::string_view(page.runs()[tag.end].text) : "";
}

// "/mo", "per kg", "/ 100 g", "Pfand"
bool says_other_amount(std::string_view after) {
  const std::string words = spaced_words(after);
  const bool is_rate = after.starts_with('/') || price_words(PriceWord::kPer).start(words);
  const std::string rest = price_words(PriceWord::kLink).replaced_in(words, "");
  if (is_rate && (price_words(PriceWord::kMeasure).start(rest) || states_measure(clip(after, 12)))) return true;
  // With a number of its own, "monthly €20" labels the next amount.
  if (!is_rate && (has_digit(after) || after.ends_with(':'))) return false;
  return price_words(PriceWord::kInstalment).start(rest) || price_words(PriceWord::kOtherAmountAfter).start(words);
}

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
    if (!price || !price->measure.empty() || says_other_amount(text_after(page, tag))) return true;
    // "AMD 5600 Cooler" has a currency's code in it.
    const std::size_t unknown = split_any(price->unknown_words, " ").size();
    if (unknown > 3 || (unknown > 0 && (!tag.has_sign || is_within(page, tag, {"h1", "h2", "h3", "h4", "h5"}) ||
                                        price->money.currency != context.currency.value_or(price->money.currency))))
      return true;
    // "12,00 € zzgl. Versand" is a price, so only the words before the digits count.
    PriceTag label = tag;
    label.text.resize(std::min(label.text.find_first_of("0123456789"), label.text.size()));
    return words_around(page, label).show(Cue::kOtherAmount) ||
           (!has_class(page, tag, Cue::kPriceClass) && !price->tax_included && Words(tag.text).show(Cue::kOtherAmount));
  });
  return tags;
}

std::optional<PriceTag> choose_card_price(const Outline& page, std::span<const PriceTag> tags) {
  std::vector<PriceTag> left(tags.begin(), tags.end());
  std::erase_if(left, [&](const PriceTag& tag) { return is_within(page, tag, {"del", "s", "strike"}); });
  if (left.empty()) return std::nullopt;
  prefer_tags(left, [](const PriceTag& tag) { return tag.has_sign; });
  prefer_tags(left, [](const PriceTag& tag) { return !tag.is_former; });
  prefer_tags(left, [&](const PriceTag& tag) {
    return !words_around(page, tag).show(Cue::kWithoutTax) && !Words(text_after(page, tag)).show(Cue::kWithoutTax);
  });
  prefer_tags(left, [&](const PriceTag& tag) { return !has_class(page, tag, Cue::kOtherAmountClass); });
  prefer_tags(left, [&](const PriceTag& tag) { return has_class(page, tag, Cue::kPriceClass); });

  PriceTag first = left.front();
  const auto other = std::ranges::find_if(left, [&](const PriceTag& tag) { return tag.amount != first.amount; });
  if (other == left.end()) return first;
  if (other->begin == first.end + 1 && is_one_of(page.runs()[first.end].text, {"-", "–", "—", "~"})) {
    first.is_lowest_of_range = true;
    return first;
  }
  if (says_tax_is_included(other->text) == true) return *other;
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
