#include "tools/fit_matcher/evaluation.h"

#include <cmath>
#include <ostream>

namespace pb::fitting {
namespace {

struct Outcome {
  std::vector<matching::Match> matches;
  std::optional<std::size_t> winner;
  // The labelled match that came closest.
  std::optional<std::size_t> truth;
};

Outcome play(const Trial& trial, const matching::Model& model, const matching::Thresholds& thresholds) {
  const std::vector<matching::Judgement> judgements = decide(trial.assessment, model, thresholds);
  std::vector<const matching::Judgement*> all;
  all.reserve(judgements.size());
  for (const matching::Judgement& judgement : judgements) all.push_back(&judgement);
  Outcome outcome{matching::settle_matches(all)};
  const auto place = [&](std::size_t i) {
    const matching::Judgement& judgement = judgements[i];
    return std::pair(std::llround(100 * judgement.piece_price->amount * static_cast<double>(judgement.pack_size)),
                     trial.ids[i]);
  };
  for (std::size_t i = 0; i < judgements.size(); ++i) {
    const matching::Match& match = outcome.matches[i];
    if (match.is_same_product() && (!outcome.winner || place(i) < place(*outcome.winner))) outcome.winner = i;
    const bool is_closer = !outcome.truth || match.verdict < outcome.matches[*outcome.truth].verdict;
    if (trial.question->matches.contains(trial.ids[i]) && is_closer) outcome.truth = i;
  }
  return outcome;
}

void describe(const Benchmark& benchmark, const Trial& trial, const Outcome& outcome, std::ostream& out) {
  const auto write = [&](std::string_view label, const std::string& id, const matching::Match* match) {
    const Offer& offer = *std::ranges::find(benchmark.catalogue, id, &Offer::id);
    out << '\t' << label << ' ' << (match != nullptr ? name_of(match->ground) : "not_found");
    if (match != nullptr && match->score) out << ' ' << *match->score;
    out << ": " << offer.title << " | " << offer.mpn;
  };
  const std::string_view fault = outcome.winner ? "wrong" : "missed";
  out << benchmark.name << ' ' << (trial.is_absent ? "absent" : fault) << ": " << trial.question->query.q << " | "
      << trial.question->query.mpn;
  if (outcome.winner) write("won", trial.ids[*outcome.winner], &outcome.matches[*outcome.winner]);
  if (outcome.truth) write("true", trial.ids[*outcome.truth], &outcome.matches[*outcome.truth]);
  if (!outcome.truth) write("true", *trial.question->matches.begin(), nullptr);
  out << '\n';
}

struct PairCounts {
  double right = 0;
  double wrong = 0;

  void add(const Trial& trial, const Outcome& outcome) {
    for (const auto& [id, is_match] : trial.question->labels) {
      const auto at = static_cast<std::size_t>(std::ranges::find(trial.ids, id) - trial.ids.begin());
      const bool says_match = at < trial.ids.size() && outcome.matches[at].is_same_product();
      right += says_match && is_match ? 1 : 0;
      wrong += says_match != is_match ? 1 : 0;
    }
  }
};

}  // namespace

void Figures::add(const Figures& other, double weight) {
  for (const auto part :
       {&Figures::pair_f1, &Figures::right, &Figures::wrong, &Figures::absent, &Figures::in_sight, &Figures::recall}) {
    this->*part += weight * other.*part;
  }
}

Figures evaluate(const Benchmark& benchmark, std::span<const Trial> trials, const matching::Model& model,
                 const matching::Thresholds& thresholds, std::ostream* misses) {
  Figures counts;
  PairCounts pairs;
  double asked = 0;
  for (const Trial& trial : trials) {
    if (trial.is_cut_short) continue;
    const Outcome outcome = play(trial, model, thresholds);
    if (!trial.is_absent) pairs.add(trial, outcome);
    if (trial.question->matches.empty()) continue;
    const bool is_right =
        outcome.winner ? trial.question->matches.contains(trial.ids[*outcome.winner]) : trial.is_absent;
    if (!is_right && misses != nullptr) describe(benchmark, trial, outcome, *misses);
    if (trial.is_absent) {
      counts.absent += is_right ? 0 : 1;
      continue;
    }
    ++asked;
    if (outcome.winner) ++(is_right ? counts.right : counts.wrong);
    if (!outcome.truth) continue;
    ++counts.recall;
    counts.in_sight += outcome.matches[*outcome.truth].verdict <= matching::Verdict::kUncertain ? 1 : 0;
  }
  Figures shares;
  shares.add(counts, 1 / asked);
  shares.pair_f1 = 2 * pairs.right / ((2 * pairs.right) + pairs.wrong);
  return shares;
}

}  // namespace pb::fitting
