#include "services/lib/basket/basket_json.h"

#include <unordered_set>

#include "services/lib/search/offer_json.h"
#include "services/lib/search/search_result.h"

namespace pb::basket {
namespace {

using ranking::Entry;
using ranking::Reason;
using search::write_money;

constexpr std::size_t kUncertainShownMax = 10;
constexpr std::size_t kMoreChoicesMax = 15;

void write_assumed(json::Writer& out, std::string_view key, const Decimal& amount, Currency currency) {
  if (!amount.is_zero()) write_money(out, key, amount, currency);
}

std::string_view why_unavailable(const MarketLine& line, bool limits_retailers) {
  const auto any = [&](const auto& test) { return std::ranges::any_of(line.choices, test); };
  if (any([](const Choice& each) { return each.is_usable(); })) {
    return limits_retailers
               ? "the retailers in this plan do not have enough of it, or their minimum orders cannot be met"
               : "the retailers do not have enough of it, or their minimum orders cannot be met";
  }
  if (any([](const Choice& each) { return !each.entry.reason && each.passed_over; }))
    return "none of the offers that the line accepts can be bought";
  if (any([](const Choice& each) { return !each.entry.reason && each.units == 0; }))
    return "its offers do not state their contents in the unit of the line's amount";
  return "every offer of it is set aside";
}

class BasketWriter {
 public:
  explicit BasketWriter(const PricedBasket& basket)
      : basket_(basket),
        market_(basket.market),
        best_(basket.planned.best),
        currency_(basket.market.currency),
        footing_{.currency = currency_, .basis = basket.market.basis},
        bought_(basket.market.lines.size()) {
    for (const PlannedOrder& order : best_.orders) {
      for (const OrderItem& item : order.items) bought_[item.line].push_back(identity_of(*item.entry));
    }
  }

  std::string write() {
    write_summary();
    out_.key("orders").begin_array();
    for (const PlannedOrder& order : best_.orders) write_order(order);
    out_.end_array().key("lines").begin_array();
    for (std::size_t line = 0; line < market_.lines.size(); ++line) write_line(line);
    out_.end_array();
    write_skipped();
    write_compared();
    write_retailers();
    write_list_json(out_.key("list"), basket_.request.list, basket_.request.settings);
    return out_.key("elapsed_ms").number(to_millis(Clock::now() - basket_.arrival).count()).end_object().take();
  }

 private:
  void write_summary() {
    const Gathered& gathered = basket_.gathered;
    const bool all_answered = !has(gathered.lacks_an_answer, true);
    out_.begin_object()
        .key("basket_id")
        .text(basket_.id)
        .key("complete")
        .boolean(all_answered && market_.unconverted.empty());
    out_.text_if_any("detail", search::missing_rates(market_.unconverted, currency_));
    out_.key("currency").text(currency_.code()).key("country");
    market_.basis.country.empty() ? out_.null() : out_.text(market_.basis.country);
    write_money(out_, "total", best_.total, currency_);
    write_assumed(out_, "assumed", best_.assumed, currency_);
    // Nothing can be said of offers that were not kept.
    out_.key("proven").boolean(basket_.planned.proven && !gathered.matches_were_cut);
    write_money(out_, "lower_bound",
                gathered.matches_were_cut ? std::nullopt : std::optional(basket_.planned.lower_bound), currency_);
  }

  void write_order(const PlannedOrder& order) {
    const Currency own = order.shop->currency;
    out_.begin_object().key("retailer").text(order.shop->retailer);
    write_money(out_, "goods", order.amounts.goods, own);
    write_money(out_, "tax", order.amounts.tax, own);
    write_money(out_, "shipping", order.amounts.shipping, own);
    write_money(out_, "subtotal", order.amounts.subtotal(), own);
    write_money(out_, "total", order.total, currency_);
    write_assumed(out_, "assumed_shipping", order.assumed_shipping, currency_);
    write_assumed(out_, "assumed_tax", order.assumed_tax, currency_);
    write_money(out_, "to_free_shipping", order.to_free_shipping, own);
    Entry all;
    for (const OrderItem& item : order.items) all.caveats |= item.entry->caveats;
    all.set(Caveat::kShippingUnknown, !order.amounts.shipping);
    all.set(Caveat::kTaxUnknown, !order.amounts.of_unknown_tax.is_zero());
    out_.key("caveats").texts(search::caveat_names(all)).key("items").begin_array();
    for (const OrderItem& item : order.items) write_item(item, own);
    out_.end_array().end_object();
  }

  void write_item(const OrderItem& item, Currency currency) {
    const Offer& offer = *item.entry->offer;
    out_.begin_object().key("line").number(static_cast<std::int64_t>(item.line));
    out_.key("id").text(offer.id).key("title").text(offer.title).text_if_any("url", offer.url);
    out_.text_if_any("mpn", offer.mpn).text_if_any("gtin", offer.gtin).text_if_any("seller", offer.seller);
    search::write_measure(out_.key("pack_size").number(item.entry->judgement->pack_size), item.entry->measure);
    write_money(out_.key("order_quantity").number(item.quantity), "price", item.price, currency);
    write_money(out_, "goods", item.goods, currency);
    out_.key("extra_for");
    (item.extra_for ? out_.text(ranking::kExtraForNames[*item.extra_for]) : out_.null()).end_object();
  }

  void write_status(std::size_t index) {
    const MarketLine& line = market_.lines[index];
    const auto is_match = [](const Choice& choice) { return choice.entry.match.is_same_product(); };
    out_.key("status");
    if (best_.covered[index]) {
      out_.text("priced");
    } else if (std::ranges::any_of(line.choices, is_match)) {
      out_.text("unavailable").key("detail").text(why_unavailable(line, basket_.request.max_retailers.has_value()));
    } else if (!line.choices.empty()) {
      out_.text("uncertain");
    } else {
      out_.text(basket_.gathered.lacks_an_answer[index] ? "unanswered" : "not_found");
    }
  }

  void write_line(std::size_t index) {
    const ListLine& listed = basket_.request.list.lines[index];
    out_.begin_object().text_if_any("ref", listed.ref);
    if (listed.row != 0) out_.key("row").number(static_cast<std::int64_t>(listed.row));
    write_status(index);
    std::unordered_set<std::string_view> retailers_shown;
    std::size_t uncertain = 0;
    std::vector<const Choice*> more;
    out_.key("choices").begin_array();
    for (const Choice& choice : market_.lines[index].choices) {
      const bool is_bought = choice.is_usable() && has(bought_[index], identity_of(choice.entry));
      const bool is_shown = choice.entry.reason == Reason::kUncertainMatch
                                ? ++uncertain <= kUncertainShownMax
                                : retailers_shown.insert(choice.entry.source->retailer).second;
      if (is_shown || is_bought || choice.accepted) {
        write_choice(choice, is_bought);
      } else if (!choice.entry.reason && choice.units > 0 && more.size() < kMoreChoicesMax) {
        more.push_back(&choice);
      }
    }
    out_.end_array().key("more_choices").begin_array();
    for (const Choice* choice : more) write_choice(*choice, false);
    out_.end_array().end_object();
  }

  void write_choice(const Choice& choice, bool is_bought) {
    search::write_entry_members(out_.begin_object(), choice.entry, footing_);
    out_.flag_if_set("bought", is_bought).flag_if_set("accepted", choice.accepted);
    out_.flag_if_set("contents_unknown", choice.units == 0).end_object();
  }

  void write_skipped() {
    out_.key("skipped").begin_array();
    for (const SkippedRow& row : basket_.request.list.skipped) {
      out_.begin_object().key("row");
      row.row == 0 ? out_.null() : out_.number(static_cast<std::int64_t>(row.row));
      out_.key("text").text(row.text).key("reason").text(row.reason).key("fault").boolean(row.is_fault).end_object();
    }
    out_.end_array();
  }

  void write_compared() {
    const std::optional<Plan>& each = basket_.planned.cheapest_each;
    write_money(out_.key("compared").begin_object(), "cheapest_each", each ? std::optional(each->total) : std::nullopt,
                currency_);
    if (each) write_assumed(out_, "cheapest_each_assumed", each->assumed, currency_);
    out_.key("single").begin_array();
    for (const auto& [retailer, plan] : basket_.planned.single) {
      write_money(out_.begin_object().key("retailer").text(retailer), "total", plan.total, currency_);
      write_assumed(out_, "assumed", plan.assumed, currency_);
      out_.key("missing").begin_array();
      for (std::size_t line = 0; line < plan.covered.size(); ++line) {
        if (!plan.covered[line]) out_.number(static_cast<std::int64_t>(line));
      }
      out_.end_array().end_object();
    }
    out_.end_array().end_object();
  }

  void write_retailers() {
    const std::vector<std::string>& names = basket_.request.retailers;
    out_.key("retailers").begin_array();
    for (std::size_t i = 0; i < names.size(); ++i) {
      const RetailerTally& tally = basket_.gathered.retailers[i];
      out_.begin_object().key("name").text(names[i]).key("status").text(kStatusNames[tally.status]);
      out_.text_if_any("detail", tally.detail).key("answered").number(static_cast<std::int64_t>(tally.answered));
      out_.key("asked").number(static_cast<std::int64_t>(tally.asked)).end_object();
    }
    out_.end_array();
  }

  const PricedBasket& basket_;
  const Market& market_;
  const Plan& best_;
  const Currency currency_;
  // What a search's offers are written against.
  const ranking::Ranking footing_;
  // By line.
  std::vector<std::vector<std::string>> bought_;
  json::Writer out_;
};

}  // namespace

std::string basket_json(const PricedBasket& basket) { return BasketWriter(basket).write(); }

}  // namespace pb::basket
