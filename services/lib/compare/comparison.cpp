#include "services/lib/compare/comparison.h"

#include <set>

#include "common/domain/measure/contents.h"
#include "common/domain/ranking/offer_filter.h"
#include "common/domain/ranking/shipping.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/base/word_list.h"

namespace pb::compare {
namespace {

using json::Value;

// Enough that a sure match is seen behind a few doubtful ones.
constexpr std::int64_t kOffersAsked = 4;
constexpr std::int64_t kOffersAskedWithDecisions = 50;

bool states_shipping(const Offer& own) {
  return std::ranges::any_of(own.shipping, [](const ShippingRate& rate) { return rate.cost.has_value(); });
}

// A price that leaves out tax at a rate that is not stated can only be compared with net prices.
bool is_compared_net(const Offer& own) { return own.tax_included == false && !own.tax_percent; }

std::optional<Decimal> amount_of(Value money) { return Decimal::parse(money["amount"].text()); }

struct OwnPrice {
  Decimal goods;
  Decimal shipping;
};

OwnPrice own_price(const Offer& own, Value result, UtcTime now) {
  const Rates no_rates;
  const ranking::CostBasis basis{std::string(result["country"].text()), true, result["prices"].text() == "net", now,
                                 &no_rates};
  const ranking::Line line = ranking::cost_line(own, {}, 1, basis);
  OwnPrice price{line.goods + line.tax.value_or(Decimal())};
  if (const auto shipping = ranking::shipping_of(own, {}, line.value, basis); shipping && states_shipping(own))
    price.shipping = shipping->cost.value_or(shipping->least_assumed);
  return price;
}

// Shipping that a rival does not state counts as the search assumes it, or else as one's own.
Rival rival_of(Value offer, const OwnPrice& own, Currency currency) {
  Rival rival{std::string(offer["retailer"].text()), std::string(offer["id"].text()),
              std::string(offer["title"].text()), std::string(offer["url"].text()),
              std::string(offer["match_score"].text())};
  const auto total = amount_of(offer["total"]);
  if (!total) return rival;
  const Decimal shipping =
      offer["shipping"].present() ? Decimal() : amount_of(offer["assumed_shipping"]).value_or(own.shipping);
  rival.price = (*total + shipping + amount_of(offer["assumed_tax"]).value_or(Decimal())).rounded(currency.digits());
  return rival;
}

bool has_caveat(Value offer, Caveat caveat) {
  for (const Value name : offer["caveats"]) {
    if (name.text() == kCaveatNames[caveat]) return true;
  }
  return false;
}

std::set<std::string> words_of(std::string_view title) {
  const std::string spaced = spaced_words(title);
  const std::vector<std::string_view> words = split_any(spaced, " ");
  return {words.begin(), words.end()};
}

// A search is content with a title that has all its words. To undercut, an offer must be the very same size too.
bool is_sure(const Offer& own, Value offer) {
  if (has_caveat(offer, Caveat::kFromPrice) || has_caveat(offer, Caveat::kSpelling)) return false;
  if (offer["match"].text() == "identifier") return true;
  const auto own_contents = measure_of(own);
  const auto amount = amount_of(offer["measure"]);
  const auto unit = kMeasureUnitNames.find(offer["measure"]["unit"].text());
  // With neither a size nor a model to go by, every other word may mean another product.
  if (!own_contents && !amount)
    return has_digit(own.title) || !own.mpn.empty() || words_of(own.title) == words_of(offer["title"].text());
  if (!own_contents || !amount || !unit) return false;
  return ranking::same_contents(*own_contents, {*amount, *unit});
}

// The reason "uncertain_match" hides any other, so an accepted offer is checked here.
bool can_be_had(Value offer, Value result) {
  return is_one_of(offer["reason"].text(), {"uncertain_match", "different_product", "accessory", "suspect_price"}) &&
         is_one_of(offer["availability"].text(), {"in_stock", "unknown"}) && offer["stock"].integer() != 0 &&
         is_one_of(result["condition"].text(), {"any", offer["condition"].text()});
}

std::optional<Ruling> ruling_on(Value offer, const std::vector<Decision>& decisions) {
  for (const Decision& decision : decisions) {
    if (decision.is_about(offer["retailer"].text(), offer["id"].text())) return decision.ruling;
  }
  return std::nullopt;
}

Standing standing_by(const Decimal& gap) {
  if (gap.is_zero()) return Standing::kLevel;
  return gap.is_positive() ? Standing::kUndercut : Standing::kCheapest;
}

}  // namespace

std::optional<Decimal> Comparison::gap() const {
  return rival && rival->price ? std::optional(price.amount - *rival->price) : std::nullopt;
}

void write_search(json::Writer& out, const Offer& own, const std::vector<Decision>& decisions) {
  out.begin_object().text_if_any("gtin", own.identifier_ambiguous ? "" : own.gtin);
  for (const auto& [name, words] : {std::pair("q", &own.title), {"mpn", &own.mpn}, {"brand", &own.brand}}) {
    if (!name_key(*words).empty()) out.key(name).text(*words);
  }
  out.key("currency").text(own.currency.code());
  if (own.condition)
    out.key("condition").text(own.condition == Condition::kUnknown ? "any" : kConditionNames[*own.condition]);
  if (own.tax_included) out.key("prices").text(is_compared_net(own) ? "net" : "gross");
  if (!states_shipping(own)) out.key("shipping").text("ignored");
  out.key("limit").number(decisions.empty() ? kOffersAsked : kOffersAskedWithDecisions).end_object();
}

Comparison compare(const Offer& own, Value result, bool all_answered, std::vector<Decision> decisions, UtcTime now) {
  const OwnPrice price = own_price(own, result, now);
  std::optional<Rival> sure;
  std::optional<Rival> doubtful;
  const auto consider = [&](Value offer, bool is_believed) {
    Rival rival = rival_of(offer, price, own.currency);
    if (!is_believed || !rival.price) {
      if (!doubtful) doubtful = std::move(rival);
    } else if (!sure || rival.price < sure->price) {
      sure = std::move(rival);
    }
  };
  for (const Value offer : result["offers"]) {
    const auto ruling = ruling_on(offer, decisions);
    if (ruling != Ruling::kReject) consider(offer, ruling == Ruling::kAccept || is_sure(own, offer));
  }
  for (const Value offer : result["others"]) {
    const auto ruling = ruling_on(offer, decisions);
    const bool is_in_doubt = is_one_of(offer["reason"].text(), {"uncertain_match", "suspect_price"});
    if ((ruling ? ruling == Ruling::kAccept : is_in_doubt) && can_be_had(offer, result))
      consider(offer, ruling.has_value());
  }

  Comparison row{.own = &own,
                 .price = {(price.goods + price.shipping).rounded(own.currency.digits()), own.currency},
                 .standing = all_answered ? Standing::kNotFound : Standing::kUnanswered,
                 .rival = sure ? sure : doubtful,
                 .decisions = std::move(decisions)};
  if (row.rival) row.standing = sure ? standing_by(row.gap().value()) : Standing::kUncertain;
  return row;
}

}  // namespace pb::compare
