#include <algorithm>
#include <cmath>
#include <ranges>
#include <unordered_map>

#include "common/infra/base/limits.h"
#include "services/worker/index/catalogue.h"
#include "services/worker/index/shortlist.h"

namespace pb::worker {
namespace {

using Rows = std::span<const std::uint32_t>;

// How many rows of one sort are judged, and how many matches of it are enough.
struct RowLimit {
  std::size_t rows;
  std::size_t matches;
};
constexpr RowLimit kLikelyWinners = {3000, kOffersPerReplyMax};
constexpr RowLimit kOthers = {kOffersPerReplyMax, kOffersPerReplyMax};
constexpr RowLimit kBulkWinners = {8 * kKeptPerQuantity, kKeptPerQuantity};
constexpr RowLimit kShortestTitles = {20, 20};

// For offers that have only some of the words.
constexpr std::size_t kLooseRowsMax = 3000;
constexpr std::size_t kLooseJudgedMax = 80;
// Of two titles with the same words of the query, the shorter is nearer.
constexpr double kPenaltyPerToken = 0.005;

// How many of those that do not match are shown, to explain a result.
constexpr std::size_t kUncertainMax = 10;
constexpr std::size_t kNearMissesMax = 5;
constexpr double kNearMissShareMin = 0.3;

constexpr std::size_t kCorrectionsPerWordMax = 4;
constexpr std::size_t kCorrectedWordsMax = 4;

const Terms kNoTerms;

// Moves `rows` up to `row`, which must not be less than the one before. It gallops, as the next is usually near.
bool advance_to(Rows& rows, std::uint32_t row) {
  std::size_t step = 1;
  while (step < rows.size() && rows[step - 1] < row) step *= 4;
  const Rows ahead = rows.first(std::min(step, rows.size()));
  rows = rows.subspan(static_cast<std::size_t>(std::ranges::lower_bound(ahead, row) - ahead.begin()));
  return !rows.empty() && rows.front() == row;
}

}  // namespace

// One search of a catalogue: it proposes rows, and has the matcher judge them.
class Catalogue::Search {
 public:
  Search(const Catalogue& catalogue, const Query& query, const Terms& terms, UtcTime now)
      : catalogue_(catalogue),
        query_(query),
        now_(now),
        filter_(query.filter, terms, now),
        kept_categories_(categories_kept_by(query.filter)),
        matcher_(catalogue.lexicon_, query),
        candidates_(matcher_, &catalogue.statistics_) {}

  void find_candidates() {
    if (query_.filter.whole_category) {
      take_sorted(std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(catalogue_.size())), Lead::kStrong);
      return;
    }
    const matching::Title& title = matcher_.query();
    if (!matcher_.gtin().empty()) take_rows_with_all({barcode_term(matcher_.gtin())}, Lead::kStrong);
    // "10-B" has the terms of "10 b", which many other offers have too.
    if (!title.mpn.empty()) take_rows_with_all(terms_of_code(title.mpn), Lead::kWeak);
    const auto is_known = [&](Term term) { return !catalogue_.rows_with(term).empty(); };
    for (const TermList& terms : spellings_of(title, corrections(), is_known)) take_rows_with_all(terms, Lead::kStrong);
    if (query_.q.empty() || (any_match_ && !matcher_.is_specific())) return;
    for (const auto& [share, number] : nearest_rows(kLooseJudgedMax)) {
      if (passes_filter(number)) take(number, share >= kNearMissShareMin ? Lead::kWeak : Lead::kFaint);
    }
  }

  void fill(RetailerReply& reply) {
    std::vector<matching::Judgement> judgements = candidates_.judge();
    std::vector<Candidate> kept;
    kept.reserve(offers_.size());
    std::size_t uncertain = 0;
    std::size_t near_misses = 0;
    std::size_t loose_matches = 0;
    for (std::size_t i = 0; i < offers_.size(); ++i) {
      if (query_.filter.whole_category) judgements[i].match = matching::Match::on(matching::Ground::kEveryWord);
      const matching::Match& match = judgements[i].match;
      if (leads_[i] != Lead::kStrong && match.is_same_product()) {
        loose_matches += match.score ? 1U : 0U;
      } else if (leads_[i] != Lead::kStrong) {
        const bool is_shown = match.verdict == matching::Verdict::kUncertain
                                  ? ++uncertain <= kUncertainMax
                                  : leads_[i] == Lead::kWeak && ++near_misses <= kNearMissesMax;
        if (!is_shown) continue;
      }
      offers_[i].finding = matching::finding_of(match);
      kept.push_back({std::move(offers_[i]), std::move(judgements[i])});
    }
    reply.truncated = reply.truncated || truncated_ || loose_matches >= kLooseJudgedMax;
    shortlist(std::move(kept), query_.filter, now_, reply);
  }

  matching::Assessment assess(std::vector<Offer>& offers) {
    matching::Assessment assessment = candidates_.assess();
    offers.assign(std::make_move_iterator(offers_.begin()), std::make_move_iterator(offers_.end()));
    return assessment;
  }

  // Rows that have one of the rarest terms, with the share of the query's weight that each has, the largest first.
  std::vector<std::pair<double, std::uint32_t>> nearest_rows(std::size_t count) const {
    std::vector<Rows> lists = rarest_first(terms_of(matcher_.query()));
    const std::size_t all = lists.size();
    std::erase_if(lists, [](Rows rows) { return rows.empty(); });
    std::vector<std::pair<double, std::uint32_t>> weighed;
    for (const std::uint32_t number : rows_with_rarest(lists)) weighed.emplace_back(0, number);
    double total = 0;
    for (Rows rows : lists) {
      const double weight = std::log(1 + (static_cast<double>(catalogue_.size()) / static_cast<double>(rows.size())));
      total += weight * static_cast<double>(all) / static_cast<double>(lists.size());
      for (auto& [sum, number] : weighed) sum += advance_to(rows, number) ? weight : 0;
    }
    for (auto& [sum, number] : weighed) sum /= total * (1 + (kPenaltyPerToken * catalogue_.rows_[number].tokens));
    const auto end = weighed.begin() + static_cast<std::ptrdiff_t>(std::min(weighed.size(), count));
    std::ranges::partial_sort(weighed, end, {},
                              [&](const auto& row) { return std::pair(-row.first, cost_of(row.second, 0)); });
    weighed.erase(end, weighed.end());
    return weighed;
  }

 private:
  // How good a reason there was to look at a row. One that does not match is shown only for a good one.
  enum class Lead : std::uint8_t { kFaint, kWeak, kStrong };

  std::vector<Correction> corrections() const {
    std::vector<Correction> found;
    const std::vector<std::size_t> unknown = matcher_.unknown_words(catalogue_.statistics_);
    if (unknown.size() > kCorrectedWordsMax) return found;
    for (const std::size_t token : unknown) {
      const std::string_view typed = matcher_.query().tokens.text(token);
      std::vector<std::string> known = catalogue_.statistics_.neighbours_of(typed);
      known.resize(std::min(known.size(), kCorrectionsPerWordMax));
      for (std::string& word : known) found.push_back({typed, std::move(word)});
    }
    return found;
  }

  std::vector<Rows> rarest_first(const TermList& terms) const {
    std::vector<Rows> lists;
    lists.reserve(terms.size());
    for (const Term term : terms) lists.push_back(catalogue_.rows_with(term));
    std::ranges::sort(lists, {}, &Rows::size);
    return lists;
  }

  static std::vector<std::uint32_t> rows_with_rarest(const std::vector<Rows>& lists) {
    std::vector<std::uint32_t> numbers;
    for (const Rows rows : lists) {
      if (!numbers.empty() && numbers.size() + rows.size() > kLooseRowsMax) break;
      std::ranges::copy(rows.first(std::min(rows.size(), kLooseRowsMax)), std::back_inserter(numbers));
    }
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    return numbers;
  }

  // By the categories' numbers; empty if the filter names none.
  std::vector<bool> categories_kept_by(const Filter& filter) const {
    if (filter.category.empty()) return {};
    const ranking::OfferFilter words(filter);
    std::vector<bool> kept(catalogue_.categories_.size());
    for (const auto& [name, number] : catalogue_.categories_) kept[number] = words.keeps_category(name);
    return kept;
  }

  // Only a row's whole offer tells, so rows are tried as they come up, and each once.
  bool passes_filter(std::uint32_t number) {
    if (!filter_.is_active()) return true;
    const auto [known, is_new] = filter_verdicts_.try_emplace(number);
    if (is_new) known->second = filter_.keeps(catalogue_.offer_at(number));
    return known->second;
  }

  float cost_of(std::uint32_t number, std::size_t probe) const { return catalogue_.costs_of(number, now_)[probe]; }

  // Returns whether the row is a match that no other offer can put in doubt as another kind of thing.
  bool take(std::uint32_t number, Lead lead) {
    const auto [seen, is_new] = index_of_.try_emplace(number, offers_.size());
    if (is_new) {
      const matching::Match match = candidates_.add(offers_.emplace_back(catalogue_.offer_at(number)));
      is_plain_match_.push_back(query_.filter.whole_category ||
                                (match.is_same_product() && match.ground != matching::Ground::kQualifiedKind));
      leads_.push_back(lead);
      any_match_ = any_match_ || match.is_same_product();
    }
    leads_[seen->second] = std::max(leads_[seen->second], lead);
    return is_plain_match_[seen->second];
  }

  // Takes rows by rising `key_of`, up to the limit. Returns whether it took them all.
  template <typename KeyOf>
  bool take_lowest(const std::vector<std::uint32_t>& numbers, RowLimit limit, Lead lead, const KeyOf& key_of) {
    std::vector<std::pair<float, std::uint32_t>> keyed;
    keyed.reserve(numbers.size());
    for (const std::uint32_t number : numbers) keyed.emplace_back(key_of(number), number);
    const std::size_t reach = filter_.is_active() ? keyed.size() : std::min(keyed.size(), limit.rows);
    std::ranges::partial_sort(keyed, keyed.begin() + static_cast<std::ptrdiff_t>(reach));
    auto next = keyed.begin();
    for (; next != keyed.end() && limit.rows > 0 && limit.matches > 0; ++next) {
      if (!passes_filter(next->second)) continue;
      --limit.rows;
      limit.matches -= take(next->second, lead) ? 1U : 0U;
    }
    return next == keyed.end();
  }

  // The front end may choose the unit only once it sees all retailers, so each unit gets its own best rows.
  void take_best_value(const std::vector<std::uint32_t>& numbers, RowLimit limit, Lead lead) {
    std::array<std::vector<std::uint32_t>, kMeasureUnitNames.all.size()> by_unit;
    for (const std::uint32_t number : numbers) {
      const RoughMeasurePrice& price = catalogue_.rows_[number].measure_price;
      if (price.counts_for(query_.filter)) by_unit.at(static_cast<std::size_t>(price.unit)).push_back(number);
    }
    for (const std::vector<std::uint32_t>& of_unit : by_unit) {
      take_lowest(of_unit, limit, lead,
                  [&](std::uint32_t number) { return catalogue_.rows_[number].measure_price.price; });
    }
  }

  void take_rows_with_all(const TermList& terms, Lead lead) {
    std::vector<Rows> lists = rarest_first(terms);
    if (lists.empty()) return;
    std::vector<std::uint32_t> numbers;
    for (const std::uint32_t number : lists.front()) {
      if (std::all_of(lists.begin() + 1, lists.end(), [&](Rows& rows) { return advance_to(rows, number); }))
        numbers.push_back(number);
    }
    take_sorted(numbers, lead);
  }

  // Each sort of row has a limit of its own, so that accessories or used offers cannot crowd out the winner.
  template <typename Numbers>
  void take_sorted(const Numbers& all, Lead lead) {
    std::array<std::vector<std::uint32_t>, 9> sorts;
    for (const std::uint32_t number : all) {
      const Row& row = catalogue_.rows_[number];
      if (!kept_categories_.empty() && !kept_categories_[row.category]) continue;
      const bool is_accessory = row.is_accessory && !query_.filter.whole_category;
      sorts.at(row.can_be_bought ? static_cast<std::size_t>(row.condition) + (is_accessory ? 4 : 0) : 8)
          .push_back(number);
    }
    for (const std::vector<std::uint32_t>& numbers : sorts) {
      const RowLimit limit = &numbers == sorts.data() ? kLikelyWinners : kOthers;
      if (take_lowest(numbers, limit, lead, [&](std::uint32_t number) { return cost_of(number, 0); })) continue;
      truncated_ = true;
      if (&numbers == &sorts.back()) continue;
      if (query_.filter.sort == Sort::kMeasurePrice) take_best_value(numbers, limit, lead);
      for (std::size_t probe = 1; probe < kProbedQuantities.size(); ++probe) {
        take_lowest(numbers, kBulkWinners, lead, [&](std::uint32_t number) { return cost_of(number, probe); });
      }
      // The exact title is among the shortest, whatever it costs.
      take_lowest(numbers, kShortestTitles, lead,
                  [&](std::uint32_t number) { return catalogue_.rows_[number].tokens; });
    }
  }

  const Catalogue& catalogue_;
  const Query& query_;
  const UtcTime now_;
  const RowFilter filter_;
  const std::vector<bool> kept_categories_;
  std::unordered_map<std::uint32_t, bool> filter_verdicts_;
  const matching::Matcher matcher_;
  // These three and `candidates_` are in the order of taking.
  std::deque<Offer> offers_;
  std::vector<Lead> leads_;
  std::vector<bool> is_plain_match_;
  matching::Candidates candidates_;
  std::unordered_map<std::uint32_t, std::size_t> index_of_;
  bool any_match_ = false;
  bool truncated_ = false;
};

void Catalogue::search(const Query& query, RetailerReply& reply, UtcTime now) const {
  Search search(*this, query, reply.terms, now);
  search.find_candidates();
  search.fill(reply);
}

matching::Assessment Catalogue::assess(const Query& query, std::vector<Offer>& offers) const {
  Search search(*this, query, kNoTerms, utc_now());
  search.find_candidates();
  return search.assess(offers);
}

std::vector<Offer> Catalogue::nearest(const Query& query, std::size_t count) const {
  std::vector<Offer> offers;
  for (const auto& [share, number] : Search(*this, query, kNoTerms, utc_now()).nearest_rows(count))
    offers.push_back(offer_at(number));
  return offers;
}

}  // namespace pb::worker
