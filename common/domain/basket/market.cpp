#include "common/domain/basket/market.h"

#include <cmath>
#include <numeric>
#include <stdexcept>
#include <unordered_set>

#include "common/domain/basket/model.h"
#include "common/domain/ranking/result_basis.h"
#include "common/domain/ranking/rival_prices.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb::basket {
namespace {

using ranking::Entry;
using ranking::Reason;

constexpr std::int64_t kPartsOfUnit = 1'000'000;

std::optional<std::int64_t> millionths(const Decimal& amount) {
  if (amount > Decimal(kQuantityMax)) return std::nullopt;
  return (amount.rounded(6) * Decimal(kPartsOfUnit)).to_integer();
}

bool lists(const std::vector<OfferId>& offers, const std::string& retailer, const Offer& offer) {
  return std::ranges::any_of(offers,
                             [&](const OfferId& each) { return each.id == offer.id && each.retailer == retailer; });
}

std::int64_t units_given(const ListLine& line, const matching::Judgement& judgement, const Measure* contents) {
  if (!line.amount) return judgement.pack_is_asked_for ? 1 : judgement.pack_size;
  if (contents != nullptr && contents->unit == line.amount->unit) return millionths(contents->amount).value_or(0);
  return line.amount->unit == MeasureUnit::kPiece ? millionths(Decimal(judgement.pack_size)).value_or(0) : 0;
}

std::int64_t sales_units_for(std::int64_t wanted, std::int64_t units) {
  return units == 0 ? 1 : std::min(divide_up(wanted, units), kQuantityMax);
}

// Of uncertain offers, the buyer is asked last about those that seem to be another kind of thing.
double doubt_of(const matching::Match& match) {
  const bool is_remote =
      match.ground == matching::Ground::kOtherKind || match.ground == matching::Ground::kOnlyMentioned;
  return is_remote ? std::numeric_limits<double>::max() : -match.score.value_or(0);
}

// The entries of the searches for one product of one line, as a stretch of all entries.
struct Stretch {
  std::size_t line = 0;
  const Found* found = nullptr;
  std::size_t first = 0;
  std::size_t count = 0;
};

class MarketMaker {
 public:
  MarketMaker(std::span<const ListLine> lines, const ranking::BuyerOptions& buyer, const Rates& rates)
      : lines_(lines), buyer_(buyer) {
    market_.basis = {buyer.country, false, buyer.net_prices, buyer.time, &rates};
    for (const ListLine& line : lines) market_.lines.push_back({units_wanted(line).value()});
  }

  // A product has several searches where some retailers had to be asked again.
  void collect(std::size_t index, const std::vector<Found>& searches) {
    const ListLine& line = lines_[index];
    for (std::size_t product = 0; product <= line.alternates.size(); ++product) {
      Stretch stretch{.line = index, .first = entries_.size()};
      std::size_t numbers_taken = 0;
      for (const Found& found : searches) {
        if (found.product != product) continue;
        stretch.found = &found;
        for (const Entry& entry : found.ranking.storage->entries) take(entry, line, numbers_taken);
        numbers_taken += found.ranking.storage->entries.size() + 1;
      }
      stretch.count = entries_.size() - stretch.first;
      if (stretch.count > 0) stretches_.push_back(stretch);
    }
  }

  Market finish() {
    ranking::CostBasis& basis = market_.basis;
    if (basis.country.empty()) {
      basis.country = ranking::commonest_country(entries_);
      basis.country_guessed = !basis.country.empty();
    }
    for (const Stretch& stretch : stretches_) cost(stretch);
    const ranking::CurrencyChoice choice = ranking::choose_currency(entries_, buyer_, *basis.rates);
    market_.currency = choice.currency;
    for (Entry& entry : entries_) {
      ranking::convert_entry(entry, choice.currency, basis);
      if (entry.reason == Reason::kNoExchangeRate && !has(market_.unconverted, entry.offer->currency))
        market_.unconverted.push_back(entry.offer->currency);
      if (choice.is_tied) entry.set_aside(Reason::kNoExchangeRate);
    }
    for (const Stretch& stretch : stretches_) add_choices(stretch);
    for (MarketLine& line : market_.lines) arrange(line);
    return std::move(market_);
  }

 private:
  void take(const Entry& found, const ListLine& line, std::size_t numbers_taken) {
    const bool accepted = lists(line.accept, found.source->retailer, *found.offer);
    if (lists(line.reject, found.source->retailer, *found.offer)) return;
    if (!accepted && found.match.verdict > matching::Verdict::kUncertain) return;
    Entry& entry = entries_.emplace_back(Entry{.source = found.source,
                                               .offer = found.offer,
                                               .judgement = found.judgement,
                                               .measure = found.measure,
                                               .match = found.match,
                                               .product = found.product + numbers_taken});
    if (accepted && !entry.match.is_same_product()) entry.match = {matching::Verdict::kTitle, "the list accepts it"};
  }

  std::span<Entry> entries_of(const Stretch& stretch) {
    return std::span(entries_).subspan(stretch.first, stretch.count);
  }

  void cost(const Stretch& stretch) {
    ranking::BuyerOptions buyer = stretch.found->buyer;
    const ranking::CostBasis& basis = market_.basis;
    for (Entry& entry : entries_of(stretch)) {
      const std::int64_t units = units_given(lines_[stretch.line], *entry.judgement, entry.measure);
      const std::int64_t pieces_each = entry.judgement->pack_is_asked_for ? 1 : entry.judgement->pack_size;
      buyer.quantity = sales_units_for(market_.lines[stretch.line].units, units) * pieces_each;
      ranking::cost_entry(entry, buyer, basis);
      if (entry.reason == Reason::kInsufficientStock) {
        buyer.quantity = 1;
        ranking::cost_entry(entry, buyer, basis);
      }
      if (entry.reason == Reason::kBelowMinimumOrder) cost_below_minimum(entry, divide_up(buyer.quantity, pieces_each));
    }
  }

  // Other lines may make up the rest of the minimum.
  void cost_below_minimum(Entry& entry, std::int64_t needed) const {
    const Offer& offer = *entry.offer;
    const Terms& terms = entry.source->reply.terms;
    const std::int64_t quantity = round_up_to(std::max(needed, offer.min_order), offer.order_multiple);
    const ranking::Line line = ranking::cost_line(offer, terms, quantity, market_.basis);
    const ranking::Order order = ranking::cost_order({&line, 1}, terms, market_.basis).value();
    entry.reason.reset();
    entry.cost = {line, order};
    entry.set(Caveat::kShippingUnknown, !order.shipping);
    entry.set(Caveat::kTaxUnknown, !order.of_unknown_tax.is_zero());
  }

  void add_choices(const Stretch& stretch) {
    const ListLine& line = lines_[stretch.line];
    const std::span<Entry> entries = entries_of(stretch);
    const ranking::RivalPrices rivals(entries, stretch.found->ranking.one_product);
    for (Entry& entry : entries) {
      if (entry.total && entry.match.is_same_product()) {
        if (std::ranges::any_of(buyer_.exclude_caveats, [&](Caveat caveat) { return entry.has(caveat); }))
          entry.set_aside(Reason::kCaveat);
        if (!entry.reason && rivals.is_suspect(entry)) entry.reason = Reason::kSuspectPrice;
      }
      const bool accepted = lists(line.accept, entry.source->retailer, *entry.offer);
      market_.lines[stretch.line].choices.push_back(
          {entry, units_given(line, *entry.judgement, entry.measure), accepted, line.only_accepted && !accepted});
    }
  }

  static void arrange(MarketLine& line) {
    std::vector<Choice>& choices = line.choices;
    if (std::ranges::any_of(choices, [](const Choice& each) { return each.is_usable() && !each.entry.is_old; })) {
      for (Choice& choice : choices) {
        if (choice.entry.is_old) choice.entry.set_aside(Reason::kOutdated);
      }
    }
    for (Choice& choice : choices) choice.entry.rough_total = rough_goods(choice, line.units);
    std::ranges::stable_sort(choices, {}, [](const Choice& choice) {
      const Entry& entry = choice.entry;
      const double doubt = entry.reason == Reason::kUncertainMatch ? doubt_of(entry.match) : 0;
      return std::tuple(!choice.is_usable(), entry.reason, choice.units == 0, doubt, entry.rough_total);
    });
    // An alternate may find the same offer again.
    std::unordered_set<std::string> seen;
    std::erase_if(choices, [&](const Choice& choice) { return !seen.insert(identity_of(choice.entry)).second; });
  }

  // What the goods for the whole line would cost at the price of the entry's order.
  static double rough_goods(const Choice& choice, std::int64_t wanted) {
    if (!choice.entry.cost) return std::numeric_limits<double>::infinity();
    const ranking::Line& line = choice.entry.cost->line;
    const double orders =
        static_cast<double>(sales_units_for(wanted, choice.units)) / static_cast<double>(line.quantity);
    return choice.entry.roughly_converted(line.goods + line.tax.value_or(Decimal())) * std::max(orders, 1.0);
  }

  std::span<const ListLine> lines_;
  const ranking::BuyerOptions& buyer_;
  Market market_;
  std::vector<Entry> entries_;
  std::vector<Stretch> stretches_;
};

}  // namespace

Market open_market(std::span<const ListLine> lines, std::span<const std::vector<Found>> found,
                   const ranking::BuyerOptions& buyer, const Rates& rates) {
  MarketMaker maker(lines, buyer, rates);
  for (std::size_t line = 0; line < lines.size(); ++line) maker.collect(line, found[line]);
  return maker.finish();
}

std::optional<std::int64_t> units_wanted(const ListLine& line) {
  if (!line.amount) return line.quantity;
  const auto each = millionths(line.amount->amount);
  if (each.value_or(0) <= 0 || *each > kQuantityMax * kPartsOfUnit / line.quantity) return std::nullopt;
  return *each * line.quantity;
}

bool cut_reply(ranking::JudgedReply& reply, const ListLine& line, std::size_t most) {
  enum Worth : std::uint8_t { kAccepted, kMatch, kToAskAbout, kUnusableMatch, kOther };
  std::vector<Offer>& offers = reply.reply.offers;
  if (offers.size() <= most) return false;
  const std::int64_t wanted = units_wanted(line).value();
  std::vector<std::tuple<Worth, double, std::size_t>> order;
  order.reserve(offers.size());
  for (std::size_t i = 0; i < offers.size(); ++i) {
    const Offer& offer = offers[i];
    const matching::Match& match = reply.judgements[i].match;
    const std::int64_t units =
        units_given(line, reply.judgements[i], reply.measures[i] ? &*reply.measures[i] : nullptr);
    const std::int64_t quantity = std::max(sales_units_for(wanted, units), offer.min_order);
    Worth worth = match.verdict == matching::Verdict::kUncertain ? kToAskAbout : kOther;
    if (match.is_same_product()) worth = offer.can_be_bought() && units > 0 ? kMatch : kUnusableMatch;
    if (lists(line.accept, reply.retailer, offer)) worth = kAccepted;
    if (lists(line.reject, reply.retailer, offer)) worth = kOther;
    const double cost = offer.price ? offer.price_at(quantity, reply.reply.observed_at).approximate() : 0;
    order.emplace_back(worth, worth == kToAskAbout ? doubt_of(match) : cost * static_cast<double>(quantity), i);
  }
  std::ranges::sort(order);
  while (most < order.size() && std::get<Worth>(order[most]) == kAccepted) ++most;
  const bool loses_match = most < order.size() && std::get<Worth>(order[most]) == kMatch;
  const auto keep_first = [&](auto& all) {
    std::remove_reference_t<decltype(all)> kept;
    kept.reserve(most);
    for (std::size_t rank = 0; rank < most; ++rank) kept.push_back(std::move(all[std::get<std::size_t>(order[rank])]));
    all = std::move(kept);
  };
  keep_first(offers);
  keep_first(reply.judgements);
  keep_first(reply.measures);
  return loses_match;
}

std::string identity_of(const Entry& entry) {
  // Some sources give all variants of a product one ID.
  const Offer& offer = *entry.offer;
  return cat(entry.source->retailer, '\n', offer.id, '\n', offer.title, '\n', offer.seller, '\n', offer.currency.code(),
             offer.pack_size.value_or(0), ' ', offer.min_order, kConditionNames[entry.judgement->condition]);
}

}  // namespace pb::basket
