#include "services/cli/sum_text.h"

#include <algorithm>

#include "common/infra/base/text.h"
#include "services/cli/table.h"

namespace pb::cli {
namespace {

// The rate with no more decimals than the line needs to add up.
Decimal shortened(const Decimal& rate, const Decimal& subtotal, Currency currency) {
  constexpr int kDecimalsMin = 4;
  const auto converted = [&](const Decimal& by) { return (subtotal * by).rounded(currency.digits()); };
  int decimals = kDecimalsMin;
  while (converted(rate.rounded(decimals)) != converted(rate)) ++decimals;
  return rate.rounded(decimals);
}

// A label and its amount, in two aligned columns.
class SumLines {
 public:
  void add(std::string_view label, std::string value) { lines_.emplace_back(printable(label), std::move(value)); }

  std::string render() const {
    std::size_t width = 0;
    for (const auto& [label, value] : lines_) width = std::max(width, label.size() + value.size());
    std::string text;
    for (const auto& [label, value] : lines_)
      text += cat("  ", label, std::string(width + 3 - label.size() - value.size(), ' '), value, '\n');
    return text;
  }

 private:
  std::vector<std::pair<std::string, std::string>> lines_;
};

std::string sum_lines(const ShownOffer& offer, const Money& price, const Money& total, bool net) {
  SumLines lines;
  Decimal subtotal;
  const auto add_part = [&](std::string_view label, const Decimal& exact) {
    const Decimal rounded = exact.rounded(price.currency.digits());
    subtotal = subtotal + rounded;
    lines.add(label, money_text(Money{rounded, price.currency}));
  };
  add_part(cat(offer.order_quantity, " x ", money_text(price)), price.amount * Decimal(offer.order_quantity));
  if (offer.discount) add_part("Discount", Decimal() - offer.discount->amount);
  if (offer.order_fee) add_part("Order fee", offer.order_fee->amount);
  if (offer.tax) add_part(offer.tax_percent.empty() ? "Tax" : cat("Tax, ", offer.tax_percent, '%'), offer.tax->amount);
  offer.shipping ? add_part("Shipping", offer.shipping->amount) : lines.add("Shipping", "not stated");

  Decimal converted = subtotal;
  if (offer.rate) {
    converted = (subtotal * *offer.rate).rounded(total.currency.digits());
    lines.add("Subtotal", money_text(Money{subtotal, price.currency}));
    lines.add(cat("x ", shortened(*offer.rate, subtotal, total.currency).to_string(), ' ', total.currency.code(),
                  " per ", price.currency.code()),
              money_text(Money{converted, total.currency}));
  }
  // The total is rounded once, from exact parts, so it can differ from the sum of the rounded ones.
  if (converted != total.amount) lines.add("Rounding", money_text(Money{total.amount - converted, total.currency}));
  lines.add(net && !has(offer.caveats, "tax_unknown") ? "Total without tax" : "Total", money_text(total));
  return lines.render();
}

// "List price 1.00 EUR; from 100: 0.80 EUR (applies)."
std::string price_steps(const ShownOffer& offer) {
  if (!offer.regular_price && offer.breaks.empty()) return {};
  const ShownOffer::Break* applied = nullptr;
  for (const ShownOffer::Break& step : offer.breaks) {
    if (step.quantity <= offer.order_quantity && step.price == offer.price) applied = &step;
  }
  const auto mark = [](bool applies) { return applies ? " (applies)" : ""; };
  std::string text = cat("List price ", money_text(offer.regular_price ? offer.regular_price : offer.price),
                         mark(!offer.regular_price && applied == nullptr));
  for (const ShownOffer::Break& step : offer.breaks)
    text += cat("; from ", step.quantity, ": ", money_text(step.price), mark(&step == applied));
  if (offer.regular_price && applied == nullptr) text += cat("; on sale ", money_text(offer.price), mark(true));
  return text + '.';
}

std::string why_more(const ShownOffer& offer, std::int64_t asked) {
  if (offer.extra_for.empty()) return {};
  const std::string_view why = offer.extra_for == "break"           ? "the lower price makes that cheaper in all"
                               : offer.extra_for == "free_shipping" ? "free shipping makes that cheaper in all"
                               : offer.extra_for == "pack"          ? "it is sold only in such amounts"
                                                                    : "the shop takes no smaller order";
  const Decimal bought = Decimal(offer.order_quantity) * Decimal(offer.counts_packs ? 1 : offer.pack_size);
  return cat(bought.to_string(), " are bought for the ", asked, " asked for, because ", why, '.');
}

std::string what_is_counted(const ShownOffer& offer) {
  if (offer.pack_size == 1) return {};
  const std::string packs =
      cat(offer.order_quantity, offer.order_quantity == 1 ? " pack of " : " packs of ", offer.pack_size);
  return cat(offer.counts_packs ? "The quantity counts packs, because the search names this one: " : "That is ", packs,
             '.');
}

std::string what_is_assumed(const ShownOffer& offer, Money ranked) {
  std::vector<std::string> parts;
  for (const auto& [assumed, what] : {std::pair(offer.assumed_shipping, "shipping"), {offer.assumed_tax, "tax"}}) {
    if (!assumed) continue;
    ranked.amount = ranked.amount + assumed->amount;
    parts.push_back(cat(money_text(assumed), " for ", what));
  }
  return parts.empty() ? "" : cat("Ranked as ", money_text(ranked), ", assuming ", join(parts, " and "), '.');
}

}  // namespace

std::string money_text(const std::optional<Money>& money) {
  return money ? cat(money->amount_text(), ' ', money->currency.code()) : "";
}

std::string sum_text(const ShownOffer& offer, const ShownResult& result) {
  if (!offer.price || !offer.total) return {};
  std::string text = sum_lines(offer, *offer.price, *offer.total, result.net);
  const bool includes_tax = !result.net && !offer.tax && !offer.tax_percent.empty();
  for (const std::string& note : {price_steps(offer), what_is_counted(offer), why_more(offer, result.quantity),
                                  includes_tax ? cat("The price includes ", offer.tax_percent, "% tax.") : "",
                                  what_is_assumed(offer, *offer.total)}) {
    if (!note.empty()) text += cat("  ", printable(note), '\n');
  }
  return text;
}

}  // namespace pb::cli
