#include "common/domain/ranking/rank.h"

#include <utility>

#include "common/domain/measure/contents.h"
#include "common/domain/ranking/assumptions.h"
#include "common/domain/ranking/grouping.h"
#include "common/domain/ranking/result_basis.h"
#include "common/domain/ranking/rival_prices.h"
#include "common/domain/ranking/sorting.h"
#include "common/infra/base/text.h"

namespace pb::ranking {
namespace {

std::vector<Entry> entries_of(const JudgedReplies& replies, const Filter& filter) {
  std::vector<const matching::Judgement*> judgements;
  for (const auto& judged : replies) {
    for (const matching::Judgement& judgement : judged->judgements) judgements.push_back(&judgement);
  }
  std::vector<matching::Match> matches =
      filter.whole_category
          ? std::vector(judgements.size(), matching::Match{matching::Verdict::kTitle, "it is in the category"})
          : matching::settle_matches(judgements);
  std::vector<Entry> entries;
  entries.reserve(judgements.size());
  for (const auto& judged : replies) {
    for (std::size_t i = 0; i < judged->judgements.size(); ++i) {
      const std::optional<Measure>& measure = judged->measures[i];
      Entry& entry = entries.emplace_back();
      entry.source = judged.get();
      entry.offer = &judged->reply.offers[i];
      entry.judgement = &judged->judgements[i];
      entry.measure = measure ? &*measure : nullptr;
      std::swap(entry.match, matches[entries.size() - 1]);
    }
  }
  return entries;
}

// A product's handle describes one of its offers, and finds the others by the rule that grouped them.
void keep_exact_product(std::span<Entry> entries, const Query& query, const matching::Matcher& matcher) {
  Offer described{.title = query.q, .brand = query.brand, .gtin = query.gtin, .mpn = query.mpn};
  const matching::Fingerprint wanted(described, matcher.read(described));
  const auto read_contents = [&] { return query.filter.contents ? query.filter.contents : measure_of(described); };
  std::optional<Measure> contents = read_contents();
  for (Entry& entry : entries) {
    // The currency tells an American pint from a British one.
    if (std::exchange(described.currency, entry.offer->currency) != entry.offer->currency) contents = read_contents();
    const bool is_same =
        same_product(wanted, contents ? &*contents : nullptr, entry.judgement->fingerprint, entry.measure);
    if (is_same && !entry.match.is_same_product()) entry.match = {matching::Verdict::kTitle, "the same product"};
    if (!is_same && entry.match.is_same_product())
      entry.match = {matching::Verdict::kUncertain, "it is not described as the very same product"};
  }
}

std::unique_ptr<Offer> at_a_thousandth(const Offer& guessed) {
  auto offer = std::make_unique<Offer>(guessed);
  const auto correct = [](Decimal& amount) { amount = amount >= Decimal(1000) ? amount.shifted(3) : amount; };
  if (offer->price) correct(*offer->price);
  if (offer->sale) correct(offer->sale->price);
  for (PriceBreak& step : offer->breaks) correct(step.price);
  return offer;
}

// Takes one search's entries through the steps of docs/ranking.md.
class Ranker {
 public:
  Ranker(Ranking& ranking, const BuyerOptions& buyer)
      : ranking_(ranking), entries_(ranking.storage->entries), buyer_(buyer) {}

  void cost() {
    CostBasis& basis = ranking_.basis;
    basis = {buyer_.country, false, buyer_.net_prices, buyer_.time, ranking_.storage->rates.get(), buyer_.goods_alone};
    if (basis.country.empty()) {
      basis.country = commonest_country(entries_);
      basis.country_guessed = !basis.country.empty();
    }
    for (Entry& entry : entries_) cost_entry(entry, buyer_, basis);
    const CurrencyChoice choice = choose_currency(entries_, buyer_, *basis.rates);
    ranking_.currency = choice.currency;
    currencies_tie_ = choice.is_tied;
    for (Entry& entry : entries_) convert_entry(entry, choice.currency, basis);
  }

  void check_against_rivals(bool one_product) {
    const RivalPrices rivals(entries_, one_product);
    for (Entry& entry : entries_) {
      if (!entry.total || !entry.match.is_same_product()) continue;
      if (entry.offer->price_guessed && rivals.favour_a_thousandth(entry)) {
        entry.offer = ranking_.storage->corrected.emplace_back(at_a_thousandth(*entry.offer)).get();
        cost_entry(entry, buyer_, ranking_.basis);
        convert_entry(entry, ranking_.currency, ranking_.basis);
      }
      if (std::ranges::any_of(buyer_.exclude_caveats, [&](Caveat caveat) { return entry.has(caveat); }))
        entry.set_aside(Reason::kCaveat);
      if (!entry.reason && rivals.is_suspect(entry)) entry.reason = Reason::kSuspectPrice;
    }
  }

  void sort(const Filter& filter) {
    const bool any_current = std::ranges::any_of(
        entries_, [&](const Entry& entry) { return !entry.reason && !entry.is_old && is_in_range(entry); });
    std::vector<Entry*> offers;
    std::vector<Entry*> others;
    for (Entry& entry : entries_) {
      if (!is_in_range(entry)) continue;
      if (entry.reason == Reason::kNoExchangeRate) note_unconverted(entry);
      if (currencies_tie_) entry.set_aside(Reason::kNoExchangeRate);
      if (entry.is_old && any_current) entry.set_aside(Reason::kOutdated);
      (entry.reason ? others : offers).push_back(&entry);
    }
    sort_ranking(ranking_, std::move(offers), std::move(others), filter);
  }

 private:
  bool is_in_range(const Entry& entry) const {
    return !entry.total || (*entry.total >= buyer_.min_total.value_or(*entry.total) &&
                            *entry.total <= buyer_.max_total.value_or(*entry.total));
  }

  void note_unconverted(const Entry& entry) {
    if (!has(ranking_.unconverted, entry.offer->currency)) ranking_.unconverted.push_back(entry.offer->currency);
  }

  Ranking& ranking_;
  std::span<Entry> entries_;
  const BuyerOptions& buyer_;
  bool currencies_tie_ = false;
};

}  // namespace

Ranking rank(JudgedReplies replies, const Query& query, const matching::Matcher& matcher, const BuyerOptions& buyer,
             std::shared_ptr<const Rates> rates) {
  std::ranges::sort(replies, {}, [](const auto& judged) { return std::string_view(judged->retailer); });
  Ranking ranking{.storage =
                      std::make_unique<Ranking::Storage>(Ranking::Storage{std::move(replies), std::move(rates)})};
  std::vector<Entry>& entries = ranking.storage->entries;
  entries = entries_of(ranking.storage->replies, query.filter);
  if (buyer.exact) keep_exact_product(entries, query, matcher);
  const bool one_product = buyer.exact || (matcher.is_specific() && !query.filter.whole_category);
  ranking.one_product = one_product;
  group_products(entries, buyer.exact || !matcher.gtin().empty());

  Ranker ranker(ranking, buyer);
  ranker.cost();
  ranker.check_against_rivals(one_product);
  add_assumptions(entries, ranking.currency, ranking.basis, one_product);
  ranker.sort(query.filter);
  return ranking;
}

}  // namespace pb::ranking
