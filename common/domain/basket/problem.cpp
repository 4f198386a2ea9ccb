#include "common/domain/basket/problem.h"

#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>
#include <unordered_map>

#include "common/domain/ranking/assumptions.h"
#include "common/domain/ranking/shipping.h"
#include "common/infra/base/limits.h"

namespace pb::basket {
namespace {

constexpr int kFineDecimals = 10;

ranking::Line smallest_line(const Offer& offer, const Terms& terms, const ranking::CostBasis& basis) {
  return ranking::cost_line(offer, terms, round_up_to(offer.min_order, offer.order_multiple), basis);
}

// The order of just this line, with the shipping of an order of that value.
Result<ranking::Order, ranking::Reason> order_at_value(ranking::Line line, const Decimal& value, const Terms& terms,
                                                       const ranking::CostBasis& basis) {
  line.value = value;
  line.goods = Decimal();
  return ranking::cost_order({&line, 1}, terms, basis);
}

// An offer with the lines that can use it.
struct Candidate {
  const ranking::Entry* entry = nullptr;
  ModelOffer offer;
};

class ProblemMaker {
 public:
  explicit ProblemMaker(const Market& market) : market_(market), basis_(market.basis) { problem_.market = &market; }

  Problem make(std::optional<std::size_t> max_retailers) {
    collect();
    assume_shipping();
    for (Candidate& candidate : candidates_) add_tiers(candidate);
    // Fewer lines can leave a shop short of its minimum, and fewer shops a line short of stock.
    while (drop_short_lines() || drop_short_shops()) {
    }
    build_model();
    Model& model = problem_.model;
    if (max_retailers && *max_retailers < model.retailer_count) model.max_retailers = max_retailers;
    model.minor_unit = std::pow(10.0, -market_.currency.digits());
    return std::move(problem_);
  }

 private:
  void collect() {
    std::unordered_map<std::string, std::size_t> known_offers;
    std::map<std::pair<std::string_view, std::string_view>, std::size_t> known_shops;
    std::map<std::string_view, Decimal> highest_tax;
    for (std::size_t line = 0; line < market_.lines.size(); ++line) {
      for (const Choice& choice : market_.lines[line].choices) {
        const ranking::Entry& entry = choice.entry;
        const std::string& retailer = entry.source->retailer;
        const auto percent = ranking::TaxRule(*entry.offer, entry.source->reply.terms).percent;
        if (percent && entry.match.is_same_product()) highest_tax[retailer] = std::max(highest_tax[retailer], *percent);
        if (!choice.is_usable()) continue;
        const auto [shop, is_new_shop] =
            known_shops.try_emplace({retailer, entry.offer->currency.code()}, shops_.size());
        if (is_new_shop) {
          shops_.push_back(
              {retailer, &entry.source->reply.terms, entry.offer->currency, entry.conversion.value_or(Conversion{})});
        }
        const auto [offer, is_new] = known_offers.try_emplace(identity_of(entry), candidates_.size());
        if (is_new) candidates_.push_back({&entry, {.shop = shop->second, .step = entry.offer->order_multiple}});
        candidates_[offer->second].offer.uses.push_back({0, line, std::min(choice.units, market_.lines[line].units)});
      }
    }
    for (Problem::Seller& shop : shops_) {
      std::optional<Decimal> highest;
      for (const auto& [retailer, percent] : highest_tax) {
        if (retailer != shop.retailer) highest = std::max(highest, std::optional(percent));
      }
      // In a net comparison, a gross price that stands as written is too high already.
      if (!basis_.net) shop.assumed_tax_percent = highest.value_or(ranking::kUsualTaxPercent);
    }
  }

  // One amount serves the whole list, so that an order's shipping does not depend on which lines it has.
  void assume_shipping() {
    const int digits = market_.currency.digits();
    std::vector<Decimal> charges;
    bool any_stated = false;
    for (const Candidate& candidate : candidates_) {
      const Problem::Seller& shop = shops_[candidate.offer.shop];
      const auto order = order_at_value(candidate.entry->cost->line, Decimal(), *shop.terms, basis_);
      if (!order) continue;
      any_stated = any_stated || order->shipping || order->least_assumed_shipping.is_positive();
      if (order->shipping > Decimal()) charges.push_back(shop.conversion.apply(*order->shipping, digits));
    }
    if (!any_stated) return;
    problem_.assumed_parcel = ranking::usual_parcel(market_.currency, *basis_.rates);
    if (charges.empty()) return;
    std::ranges::sort(charges);
    const Decimal middle_two = charges[(charges.size() - 1) / 2] + charges[charges.size() / 2];
    problem_.assumed_parcel = std::max(problem_.assumed_parcel, middle_two.divided_by(Decimal(2), digits));
  }

  void add_tiers(Candidate& candidate) const {
    const Offer& offer = *candidate.entry->offer;
    const Problem::Seller& shop = shops_[candidate.offer.shop];
    const std::int64_t step = offer.order_multiple;
    const std::int64_t most =
        std::min({offer.stock.value_or(kQuantityMax), offer.max_order.value_or(kQuantityMax), kQuantityMax}) / step *
        step;
    std::vector<std::int64_t> starts = {round_up_to(offer.min_order, step)};
    for (const PriceBreak& each : offer.breaks) {
      if (round_up_to(each.from_quantity, step) > starts.back())
        starts.push_back(round_up_to(each.from_quantity, step));
    }
    const double rate = shop.conversion.to_per_euro.approximate() / shop.conversion.from_per_euro.approximate();
    try {
      for (std::size_t i = 0; i < starts.size() && starts[i] <= most; ++i) {
        const ranking::Line line = ranking::cost_line(offer, *shop.terms, starts[i], basis_);
        const double goods = std::max(line.goods.approximate(), std::numeric_limits<double>::min());
        const bool tax_is_unknown = line.tax_rule.prices_are_net && !line.tax_rule.percent;
        const double tax_share = tax_is_unknown ? shop.assumed_tax_percent.approximate() / 100
                                                : line.tax.value_or(Decimal()).approximate() / goods;
        const double cost_per_goods = (1 + tax_share) * rate;
        const double value_per_goods = line.value.approximate() / goods;
        const double fee = line.shown(offer.order_fee, basis_).approximate();
        const double each = (goods - fee) / static_cast<double>(starts[i]);
        candidate.offer.fee_cost = fee * cost_per_goods;
        candidate.offer.fee_value = fee * value_per_goods;
        candidate.offer.tiers.push_back({starts[i], i + 1 < starts.size() ? std::min(most, starts[i + 1] - step) : most,
                                         each * cost_per_goods, each * value_per_goods});
      }
    } catch (const std::overflow_error&) {  // NOLINT(bugprone-empty-catch): a break of absurd size is not offered.
    }
    if (candidate.offer.tiers.empty()) candidate.offer.uses.clear();
  }

  bool drop_short_lines() {
    std::vector<std::int64_t> lacking;
    lacking.reserve(market_.lines.size());
    for (const MarketLine& line : market_.lines) lacking.push_back(line.units);
    for (const Candidate& candidate : candidates_) {
      for (const Use& use : candidate.offer.uses) {
        std::int64_t& rest = lacking[use.line];
        if (rest > 0) rest -= std::min(candidate.offer.most(), divide_up(rest, use.units)) * use.units;
      }
    }
    std::size_t dropped = 0;
    for (Candidate& candidate : candidates_)
      dropped += std::erase_if(candidate.offer.uses, [&](const Use& use) { return lacking[use.line] > 0; });
    std::erase_if(candidates_, [](const Candidate& candidate) { return candidate.offer.uses.empty(); });
    return dropped > 0;
  }

  bool drop_short_shops() {
    std::vector<double> lacking;
    lacking.reserve(shops_.size());
    for (const Problem::Seller& shop : shops_) lacking.push_back(minimum_of(shop));
    for (const auto& [entry, offer] : candidates_) {
      double most = 0;
      for (const Tier& tier : offer.tiers) most = std::max(most, offer.lot_in(tier, tier.most).value);
      lacking[offer.shop] -= most;
    }
    return std::erase_if(candidates_, [&](const Candidate& each) { return lacking[each.offer.shop] > kTolerance; }) > 0;
  }

  double minimum_of(const Problem::Seller& shop) const {
    const Decimal stated = shop.terms->min_order_value.value_or(Decimal());
    return ranking::term_in(shop.currency, stated, *shop.terms, basis_).value_or(stated).approximate();
  }

  void build_model() {
    Model& model = problem_.model;
    for (const MarketLine& line : market_.lines) model.needs.push_back({line.units});
    std::vector<std::optional<std::size_t>> kept(shops_.size());
    for (auto& [entry, offer] : candidates_) {
      if (!kept[offer.shop]) kept[offer.shop] = add_shop(shops_[offer.shop]);
      offer.shop = *kept[offer.shop];
      model.shops[offer.shop].offers.push_back(model.offers.size());
      for (Use& use : offer.uses) use.offer = model.offers.size();
      problem_.entries.push_back(entry);
      model.offers.push_back(std::move(offer));
    }
    model.retailer_count = problem_.retailers.size();
    shrink_units();
    for (std::size_t shop = 0; shop < model.shops.size(); ++shop) add_parcels(shop);
  }

  std::size_t add_shop(const Problem::Seller& shop) {
    std::vector<std::string_view>& retailers = problem_.retailers;
    const auto retailer = static_cast<std::size_t>(std::ranges::find(retailers, shop.retailer) - retailers.begin());
    if (retailer == retailers.size()) retailers.push_back(shop.retailer);
    problem_.shops.push_back(shop);
    problem_.model.shops.push_back({retailer, minimum_of(shop)});
    return problem_.shops.size() - 1;
  }

  // Each line counts in the largest unit that serves, since a solver loses precision on millions.
  void shrink_units() {
    Model& model = problem_.model;
    std::vector<std::int64_t> common;
    common.reserve(model.needs.size());
    for (const Need& need : model.needs) common.push_back(need.units);
    for (const ModelOffer& offer : model.offers) {
      for (const Use& use : offer.uses) common[use.line] = std::gcd(common[use.line], use.units);
    }
    for (std::size_t line = 0; line < common.size(); ++line) model.needs[line].units /= common[line];
    for (ModelOffer& offer : model.offers) {
      for (Use& use : offer.uses) {
        use.units /= common[use.line];
        model.needs[use.line].uses.push_back(use);
      }
    }
  }

  // Zero, and the order values from which shipping may cost less.
  std::vector<Decimal> levels_of(std::size_t index) const {
    const Problem::Seller& shop = problem_.shops[index];
    std::vector<Decimal> levels(1);
    if (const auto& stated = shop.terms->free_shipping_from)
      levels.push_back(ranking::term_in(shop.currency, *stated, *shop.terms, basis_).value_or(*stated));
    for (const std::size_t offer : problem_.model.shops[index].offers) {
      for (const ShippingRate& rate : problem_.entries[offer]->offer->shipping) {
        const bool may_apply = rate.country.empty() || basis_.country.empty() || rate.country == basis_.country;
        if (rate.free_from && may_apply) levels.push_back(*rate.free_from);
      }
    }
    std::ranges::sort(levels);
    levels.erase(std::ranges::unique(levels).begin(), levels.end());
    return levels;
  }

  void add_parcels(std::size_t index) {
    Shop& shop = problem_.model.shops[index];
    const std::vector<Decimal> levels = levels_of(index);
    for (const Decimal& level : std::span(levels).subspan(1)) shop.thresholds.push_back(level.approximate());
    std::map<std::pair<std::string_view, std::vector<double>>, std::vector<std::size_t>> by_rates;
    for (const std::size_t offer : shop.offers) {
      const Offer& listed = *problem_.entries[offer]->offer;
      const ranking::Line line = smallest_line(listed, *problem_.shops[index].terms, basis_);
      std::vector<double> costs;
      for (const Decimal& level : levels) {
        const double cost = parcel_cost(problem_, index, line, level).approximate();
        costs.push_back(costs.empty() ? cost : std::min(cost, costs.back()));
      }
      by_rates[{listed.seller, std::move(costs)}].push_back(offer);
    }
    std::size_t seller = 0;
    std::string_view last_seller;
    for (const auto& [rates, offers] : by_rates) {
      if (std::exchange(last_seller, rates.first) != rates.first) ++seller;
      for (const std::size_t offer : offers) problem_.model.offers[offer].parcel = shop.parcels.size();
      shop.parcels.push_back({seller, rates.second});
    }
  }

  const Market& market_;
  const ranking::CostBasis& basis_;
  Problem problem_;
  // Before those that cannot be used are dropped.
  std::vector<Candidate> candidates_;
  std::vector<Problem::Seller> shops_;
};

}  // namespace

Problem state_problem(const Market& market, std::optional<std::size_t> max_retailers) {
  return ProblemMaker(market).make(max_retailers);
}

Decimal parcel_cost(const Problem& problem, std::size_t shop, ranking::Line line, const Decimal& order_value) {
  const Problem::Seller& seller = problem.shops[shop];
  const auto order = order_at_value(line, order_value, *seller.terms, problem.market->basis);
  if (!order) return problem.assumed_parcel;
  if (!order->shipping) {
    return std::max(problem.assumed_parcel,
                    seller.conversion.apply(order->least_assumed_shipping, problem.market->currency.digits()));
  }
  const Decimal assumed_tax = (order->of_unknown_tax * seller.assumed_tax_percent).shifted(2);
  return seller.conversion.apply(*order->shipping + assumed_tax, kFineDecimals);
}

}  // namespace pb::basket
