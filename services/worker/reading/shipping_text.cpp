#include "services/worker/reading/shipping_text.h"

#include <algorithm>

#include "common/domain/money/amounts.h"
#include "common/domain/money/price_words.h"
#include "common/domain/offer/value_words.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/cell_values.h"

namespace pb::worker {
namespace {

// "From 4.95" or "2.00 per kg" is not what this order will cost.
std::optional<Money> fixed_amount(const Cell& cell, const PriceContext& context) {
  MarkEvidence unused;
  const auto price = read_price_cell(cell, context, unused);
  if (!price || price->is_lowest_of_several || price->quantity > 1 || !price->measure.empty()) return std::nullopt;
  return price->money;
}

// Reads a text with a word for "free": "Free delivery", "free in 2 days", "4.95, free over 50".
ShippingText read_free_shipping(const std::string& folded, const PriceContext& context) {
  const auto amounts = find_amounts(folded, context.currency);
  if (!amounts) return {.is_unreadable = true};
  ShippingText text;
  std::string words = spaced_words(amounts->empty() ? folded : amounts->front().before);
  for (const Amount& amount : *amounts) {
    const std::string after = spaced_words(amount.after);
    words += after.substr(1);
    if (value_words(ValueWord::kTime).start(after) || trim(amount.after) == "-") continue;
    const auto money = fixed_amount({cat(amount.numeral, ' ', amount.sign)}, context);
    const bool is_threshold = value_words(ValueWord::kThreshold).found_in(spaced_words(amount.before)) ||
                              trim(amount.before).ends_with('>') || trim(amount.after).starts_with('+');
    if (!money || amount.value || (is_threshold ? money->currency != context.currency : text.cost.has_value()))
      return {.is_unreadable = true};
    if (is_threshold) {
      text.free_from = money->amount;
    } else {
      text.cost = money;
    }
  }
  // Any other word may be a condition, as in "free for members" or "not included".
  for (const ValueWord known : {ValueWord::kFree, ValueWord::kShipping, ValueWord::kThreshold, ValueWord::kTime})
    words = value_words(known).replaced_in(std::move(words), "");
  const bool is_plain = std::ranges::all_of(split_any(words, " "), [](std::string_view word) {
    return value_words(ValueWord::kFree).found_in(cat(' ', word, ' ')) || is_one_of(word, {"in", "within", "next"});
  });
  if (!is_plain) text.free_from.reset();
  if (is_plain && !text.cost && !text.free_from) text.cost = Money{Decimal(), context.currency.value()};
  text.is_unreadable = !text.cost;
  return text;
}

std::optional<std::string> country_of(const Record::Listed& listed) {
  return trim(listed.key).empty() ? "" : country_code(listed.key);
}

void add_threshold(const Record::Listed& listed, const PriceContext& context, Offer& offer) {
  const auto country = country_of(listed);
  const auto threshold = means_nothing(listed.price.text) ? std::nullopt : fixed_amount(listed.price, context);
  if (!country || !threshold || threshold->currency != offer.currency) return;
  if (std::ranges::none_of(offer.shipping,
                           [&](const ShippingRate& rate) { return country->empty() || rate.country == *country; })) {
    // A rate for every country would no longer count beside one for this country.
    const auto general = std::ranges::find(offer.shipping, "", &ShippingRate::country);
    const bool has_general = general != offer.shipping.end();
    if (offer.shipping.size() + 2 > kShippingRatesMax) return;
    const bool had_none = offer.shipping.empty();
    offer.shipping.push_back({*country, has_general ? general->cost : std::nullopt});
    // A threshold does not say that the shop delivers nowhere else.
    if (had_none && !country->empty()) offer.shipping.emplace_back();
  }
  for (ShippingRate& rate : offer.shipping) {
    if (country->empty() || rate.country == *country) rate.free_from = threshold->amount;
  }
}

}  // namespace

ShippingText read_shipping_text(const Cell& cell, const PriceContext& context) {
  const std::string_view written = trim(cell.text);
  if (is_one_of(to_lower(clip(written, 8)), {"", "-", "--", "null", "\\n"})) return {};
  if (written.size() > kPriceTextBytesMax) return {.is_unreadable = true};
  if (std::ranges::any_of(written, [](char c) { return is_letter(c) || !is_ascii(c); })) {
    const std::string folded = tidy(fold(written));
    const std::string words = spaced_words(folded);
    if (means_collection_only(folded)) return {.is_collection_only = true};
    // "Free collection" or "pick-up 0.00" is not the cost of delivery.
    if (value_words(ValueWord::kCollection).found_in(words)) return {.is_unreadable = true};
    if (value_words(ValueWord::kFree).found_in(words) && !says_tax_is_included(folded))
      return read_free_shipping(folded, context);
  }
  auto cost = fixed_amount(cell, context);
  // "4.95 (2-3 days)"
  if (!cost && contains(written, "("))
    cost = fixed_amount({std::string(written.substr(0, written.find('(')))}, context);
  return {.cost = cost, .is_unreadable = !cost};
}

void read_shipping(const Record& record, const PriceContext& context, Offer& offer,
                   std::vector<std::string>& warnings) {
  bool may_be_collected = false;
  for (const Record::Listed& listed : record.shipping) {
    const auto country = country_of(listed);
    const ShippingText text = read_shipping_text(listed.price, context);
    may_be_collected = may_be_collected || text.is_collection_only;
    if (!country || (text.is_unreadable && !text.free_from)) {
      warnings.push_back(cat("dropped the shipping: ", quote(country ? listed.price.text : listed.key),
                             country ? " is not an amount, so the cost is unknown" : " is not a country code"));
    }
    offer.shipping_unreadable = offer.shipping_unreadable || !country || text.is_unreadable;
    if (!country || text.is_collection_only || offer.shipping.size() == kShippingRatesMax) continue;
    if (listed.is_excluded) {
      offer.shipping.push_back({.country = *country, .excluded = true});
      continue;
    }
    if (!listed.is_regional) {
      if (text.cost || text.free_from || !country->empty())
        offer.shipping.push_back({*country, text.cost, text.free_from});
      continue;
    }
    // The buyer's region is not known, so a regional rate only shows that the country is served.
    const auto covers_country = [&](const Record::Listed& other) {
      return !other.is_regional && other.key == listed.key;
    };
    if (country->empty() || std::ranges::any_of(record.shipping, covers_country)) continue;
    if (!has(offer.shipping, ShippingRate{*country})) offer.shipping.push_back({*country});
    offer.shipping_unreadable = true;
  }
  offer.collection_only = offer.collection_only || (may_be_collected && offer.shipping.empty());
  for (const Record::Listed& listed : record.free_shipping_from) add_threshold(listed, context, offer);
  add_threshold({"", record[Field::kFreeShippingFrom]}, context, offer);
}

}  // namespace pb::worker
