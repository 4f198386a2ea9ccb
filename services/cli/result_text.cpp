#include "services/cli/result_text.h"

#include "common/infra/base/text.h"
#include "services/cli/sum_text.h"
#include "services/cli/table.h"

namespace pb::cli {
namespace {

constexpr std::size_t kTitleWidth = 56;
constexpr std::size_t kOthersShown = 5;
constexpr std::string_view kUncertain = "uncertain_match";

std::string in_words(std::string_view name) { return replace_all(name, "_", " "); }

// For comparing, not for adding up: in the currency's digits, unless that would hide a tiny price.
std::string rough_money_text(std::optional<Money> money) {
  if (money && money->amount >= Decimal(1)) money->amount = money->amount.rounded(money->currency.digits());
  return money_text(money);
}

std::string per_measure(const std::optional<Measure>& measure, std::optional<Money> price) {
  if (!measure || !price) return {};
  if (price->amount >= Decimal(1).shifted(1)) price->amount = price->amount.rounded(price->currency.digits());
  return cat(money_text(price), '/', kMeasureUnitNames[measure->unit]);
}

std::string offer_notes(const ShownOffer& offer) {
  std::vector<std::string> parts;
  if (offer.order_quantity != 1) parts.push_back(cat("buy ", offer.order_quantity));
  if (offer.pack_size != 1) parts.push_back(cat("pack of ", offer.pack_size));
  if (offer.condition != "new") parts.push_back(in_words(offer.condition));
  for (const std::string& caveat : offer.caveats) parts.push_back(in_words(caveat));
  if (offer.assumed_shipping) parts.push_back(cat(money_text(offer.assumed_shipping), " shipping assumed"));
  if (offer.assumed_tax) parts.push_back(cat(money_text(offer.assumed_tax), " tax assumed"));
  return join(parts, ", ");
}

std::string offer_table(std::span<const ShownOffer> offers) {
  Table table({{"Total", true},
               {"Per unit", true},
               {"Price", true},
               {"Shipping", true},
               {"Retailer"},
               {"Title", false, kTitleWidth},
               {"Notes"}});
  for (const ShownOffer& offer : offers) {
    table.add({money_text(offer.total), per_measure(offer.measure, offer.measure_price), rough_money_text(offer.price),
               rough_money_text(offer.shipping), offer.retailer, offer.title, offer_notes(offer)});
  }
  return table.render();
}

// Titles are not cut short, because a title is how to ask for that product.
std::string product_table(std::span<const ShownProduct> products) {
  Table table({{"From", true}, {"Per unit", true}, {"Offers", true}, {"Product"}});
  for (const ShownProduct& product : products) {
    table.add({money_text(product.lowest), per_measure(product.measure, product.measure_price),
               cat(product.offer_count), product.title});
  }
  return table.render();
}

std::string page_text(std::int64_t offset, std::size_t shown, std::int64_t all, std::string_view things) {
  const std::int64_t end = offset + static_cast<std::int64_t>(shown);
  if (offset == 0 && end >= all) return {};
  if (shown == 0) return cat("The ", all, ' ', things, " end before this page.\n");
  return cat("These are ", offset + 1, " to ", end, " of ", all, ' ', things, '.',
             end < all ? cat(" --offset ", end, " shows the next.") : "", '\n');
}

std::string best_text(const ShownOffer& best, const ShownResult& result) {
  const std::string per = result.by_measure ? per_measure(best.measure, best.measure_price) : "";
  const std::string claim = per.empty() ? "Lowest: " : cat("Best value, ", per, ": ");
  std::string text = printable(trim(cat(claim, money_text(best.total), " at ", best.retailer, "  ", best.url))) + '\n';
  if (result.product_count > 1) text += printable(cat("  ", best.title)) + '\n';
  text += sum_text(best, result);
  if (result.product_count > 1) {
    text += cat("That is only the best of ", result.product_count,
                " different products. --products lists them, and a title with --exact asks for one.\n");
  }
  if (result.country.empty() && !result.net) return text;
  const std::string guess = result.country_guessed ? " That country is a guess; --country names yours." : "";
  const std::string where = result.country.empty() ? "" : cat("for delivery to ", result.country, ", ");
  return text + printable(cat("Totals are ", where, result.net ? "without tax." : "with tax.", guess)) + '\n';
}

std::string all_sums_text(std::span<const ShownOffer> offers, const ShownResult& result) {
  std::string text;
  for (const ShownOffer& offer : offers)
    text += cat('\n', printable(cat(offer.retailer, ": ", offer.title)), '\n', sum_text(offer, result));
  return text;
}

std::string winners_text(const ShownOffer& best, const ShownResult& result, const SearchView& view) {
  const std::string list =
      view.products
          ? product_table(result.products) +
                page_text(result.offset, result.products.size(), result.product_count, "products")
          : offer_table(result.offers) + page_text(result.offset, result.offers.size(), result.offer_count, "offers");
  return cat(list, view.all_sums ? all_sums_text(result.offers, result) : "", '\n', best_text(best, result));
}

std::size_t count_retailers(const ShownResult& result, std::string_view status) {
  return static_cast<std::size_t>(std::ranges::count(result.retailers, status, &ShownRetailer::status));
}

// The uncertain matches lead the offers set aside.
std::span<const ShownOffer> uncertain_matches(const ShownResult& result) {
  const auto end =
      std::ranges::find_if(result.others, [](const ShownOffer& offer) { return offer.reason != kUncertain; });
  return {result.others.begin(), end};
}

std::string no_winner_text(const ShownResult& result, const SearchView& view) {
  if (count_retailers(result, "ok") == 0) return "No offer qualifies, because no retailer answered.\n";
  if (const auto uncertain = uncertain_matches(result); !uncertain.empty()) {
    return cat("No sure match. These may be the product, so none is named cheapest:\n", offer_table(uncertain),
               view.all_sums ? all_sums_text(uncertain, result) : "");
  }
  if (result.reasons.contains("no_exchange_rate"))
    return "No offer qualifies, for lack of an exchange rate. Try --currency.\n";
  if (result.reasons.contains("condition")) return "No offer qualifies in that condition. Try --condition any.\n";
  return "No offer qualifies.\n";
}

// Leaves out the first `printed`, which are already on the screen.
std::string others_text(const ShownResult& result, std::size_t printed, const SearchView& view) {
  auto others = std::span(result.others).subspan(printed);
  if (!view.all_others) others = others.first(std::min(others.size(), kOthersShown));
  if (others.empty()) return {};
  Table table(
      {{"Set aside"}, {"Total", true}, {"Price", true}, {"Retailer"}, {"Title", false, kTitleWidth}, {"Condition"}});
  for (const ShownOffer& offer : others) {
    table.add({in_words(offer.reason), money_text(offer.total), rough_money_text(offer.price), offer.retailer,
               offer.title, offer.condition == "new" && offer.reason != "condition" ? "" : offer.condition});
  }
  const auto more = result.other_count - result.offset - static_cast<std::int64_t>(printed + others.size());
  const std::string_view how = view.all_others ? "--offset or --limit" : "--others";
  return cat('\n', table.render(), more > 0 ? cat("and ", more, " more; see ", how, '\n') : "");
}

std::string retailers_text(const ShownResult& result) {
  std::string text = cat('\n', result.complete ? "" : "Incomplete: ", count_retailers(result, "ok"), " of ",
                         result.retailers.size(), " retailers answered in ", result.elapsed_ms, " ms.\n");
  if (!result.detail.empty()) text += printable(cat("  ", result.detail)) + '\n';
  for (const ShownRetailer& retailer : result.retailers) {
    std::string state = retailer.status == "ok" ? "" : in_words(retailer.status);
    if (state.empty() && retailer.partial) state = "answered only in part";
    if (state.empty() && retailer.truncated) state = "had more offers than it sent";
    if (state.empty()) continue;
    const std::string detail = retailer.detail.empty() ? "" : cat(" (", retailer.detail, ')');
    text += printable(cat("  ", retailer.name, ": ", state, detail)) + '\n';
  }
  return text;
}

}  // namespace

std::string result_text(const ShownResult& result, const SearchView& view) {
  const std::string head = result.best ? winners_text(*result.best, result, view) : no_winner_text(result, view);
  return head + others_text(result, result.best ? 0 : uncertain_matches(result).size(), view) + retailers_text(result);
}

std::string progress_text(const ShownResult& update) {
  const std::size_t all = update.retailers.size();
  return cat(all - count_retailers(update, "pending"), " of ", all, " retailers",
             update.best ? cat(", lowest so far ", money_text(update.best->total)) : "");
}

}  // namespace pb::cli
