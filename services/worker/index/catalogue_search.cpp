#include <algorithm>
#include <cmath>
#include <unordered_set>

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

// For offers that have only some of the words.
constexpr std::size_t kLooseRowsMax = 3000;
constexpr std::size_t kLooseJudgedMax = 80;
constexpr std::size_t kNearMissesMax = 5;
constexpr double kNearMissShareMin = 0.3;

// Moves `rows` up to `row`, which must not be less than the one before. It gallops, as the next is usually near.
bool advance_to(Rows& rows, std::uint32_t row) {
  std::size_t step = 1;
  while (step < rows.size() && rows[step - 1] < row) step *= 4;
  const Rows ahead = rows.first(std::min(step, rows.size()));
  rows = rows.subspan(static_cast<std::size_t>(std::ranges::lower_bound(ahead, row) - ahead.begin()));
  return !rows.empty() && rows.front() == row;
}

}  // namespace

class Catalogue::Search {
 public:
  Search(const Catalogue& catalogue, const Query& query)
      : catalogue_(catalogue), query_(query), matcher_(catalogue.lexicon_, query) {}

  void run(RetailerReply& reply) {
    const matching::Title& title = matcher_.query();
    if (!matcher_.gtin().empty()) take_rows_with_all({barcode_term(matcher_.gtin())});
    if (!title.mpn.empty()) take_rows_with_code(title.mpn);
    for (const TermList& terms : spellings_of(title, [&](Term term) { return !catalogue_.rows_with(term).empty(); })) {
      take_rows_with_all(terms);
    }
    const bool any_match =
        std::ranges::any_of(candidates_, [](const Candidate& each) { return each.match.is_same_product(); });
    if (!query_.q.empty() && (!any_match || matcher_.is_specific())) take_rows_with_some(terms_of(title));
    reply.truncated = reply.truncated || truncated_;
    shortlist(std::move(candidates_), reply);
  }

 private:
  std::vector<Rows> rarest_first(const TermList& terms) const {
    std::vector<Rows> lists;
    for (const Term term : terms) lists.push_back(catalogue_.rows_with(term));
    std::ranges::sort(lists, {}, &Rows::size);
    return lists;
  }

  // "10-B" has the terms of "10 b", which many other offers have too, so only matches are kept.
  void take_rows_with_code(std::string_view code) {
    const std::size_t before = candidates_.size();
    take_rows_with_all(terms_of_code(code));
    const auto misses = std::ranges::stable_partition(
        std::span(candidates_).subspan(before),
        [](const Candidate& each) { return each.match.verdict != matching::Verdict::kDifferent; });
    candidates_.resize(candidates_.size() - misses.size() + std::min(misses.size(), kNearMissesMax));
  }

  // Each sort of row has a limit of its own, so that accessories or used offers cannot crowd out the winner.
  void take_rows_with_all(const TermList& terms) {
    std::vector<Rows> lists = rarest_first(terms);
    if (lists.empty()) return;
    std::array<RowLimit, 9> left{};
    left.fill(kOthers);
    left.front() = kLikelyWinners;
    for (const std::uint32_t number : lists.front()) {
      if (!std::all_of(lists.begin() + 1, lists.end(), [&](Rows& rows) { return advance_to(rows, number); })) continue;
      const Row& row = catalogue_.rows_[number];
      RowLimit& limit =
          left.at(row.can_be_bought ? static_cast<std::size_t>(row.condition) + (row.is_accessory ? 4 : 0) : 8);
      if (limit.rows == 0 || limit.matches == 0) {
        truncated_ = true;
      } else if (seen_.insert(number).second) {
        --limit.rows;
        limit.matches -=
            candidates_.emplace_back(judge(catalogue_.offer_at(number), matcher_)).match.is_same_product() ? 1U : 0U;
      }
    }
  }

  // Rows that have one of the rarest terms, with the share of the query's weight that each has.
  std::vector<std::pair<double, std::uint32_t>> weigh_rows(std::vector<Rows> lists) const {
    std::erase_if(lists, [](Rows rows) { return rows.empty(); });
    std::vector<std::uint32_t> numbers;
    for (const Rows rows : lists) {
      if (!numbers.empty() && numbers.size() + rows.size() > kLooseRowsMax) break;
      std::ranges::copy(rows.first(std::min(rows.size(), kLooseRowsMax)), std::back_inserter(numbers));
    }
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    std::vector<std::pair<double, std::uint32_t>> weighed;
    weighed.reserve(numbers.size());
    for (const std::uint32_t number : numbers) weighed.emplace_back(0, number);
    double total = 0;
    for (Rows rows : lists) {
      const double weight = std::log(1 + static_cast<double>(catalogue_.size()) / static_cast<double>(rows.size()));
      total += weight;
      for (auto& [sum, number] : weighed) sum += advance_to(rows, number) ? weight : 0;
    }
    for (auto& [sum, number] : weighed) sum /= total;
    return weighed;
  }

  void take_rows_with_some(const TermList& terms) {
    const std::vector<Rows> lists = rarest_first(terms);
    const auto known = static_cast<double>(std::ranges::count_if(lists, [](Rows rows) { return !rows.empty(); }));
    auto weighed = weigh_rows(lists);
    const auto end = weighed.begin() + static_cast<std::ptrdiff_t>(std::min(weighed.size(), kLooseJudgedMax));
    std::ranges::partial_sort(weighed, end, {}, [](const auto& row) { return std::pair(-row.first, row.second); });
    std::size_t near_misses = 0;
    std::size_t matches = 0;
    for (const auto& [share, number] : std::span(weighed.begin(), end)) {
      if (!seen_.insert(number).second) continue;
      Candidate candidate = judge(catalogue_.offer_at(number), matcher_);
      matches += candidate.match.is_same_product() ? 1U : 0U;
      const bool is_near = share * known / static_cast<double>(lists.size()) >= kNearMissShareMin;
      if (candidate.match.is_same_product() || (is_near && ++near_misses <= kNearMissesMax))
        candidates_.push_back(std::move(candidate));
    }
    truncated_ = truncated_ || (matches == kLooseJudgedMax && weighed.size() > matches);
  }

  const Catalogue& catalogue_;
  const Query& query_;
  const matching::Matcher matcher_;
  std::unordered_set<std::uint32_t> seen_;
  std::vector<Candidate> candidates_;
  bool truncated_ = false;
};

void Catalogue::search(const Query& query, RetailerReply& reply) const { Search(*this, query).run(reply); }

}  // namespace pb::worker
