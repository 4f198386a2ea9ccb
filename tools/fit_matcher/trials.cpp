#include "tools/fit_matcher/trials.h"

#include "services/worker/index/catalogue.h"

namespace pb::fitting {
namespace {

constexpr std::size_t kListLength = 20;
// The matches of a quarter of the questions are taken out at a time, so that the rest remain as look-alikes.
constexpr std::size_t kGaps = 4;

using Questions = std::vector<const Benchmark::Question*>;

// Drops what can never win, to save memory. Matches stay, since the index is measured by them.
Trial trial_of(Trial trial, matching::Assessment all, const std::vector<Offer>& offers) {
  for (std::size_t i = 0; i < offers.size(); ++i) {
    const auto open = std::ranges::find(all.questions, i, &matching::Assessment::Question::offer);
    const bool is_open = open != all.questions.end();
    if (!is_open && !all.judgements[i].match.is_same_product() && !trial.question->matches.contains(offers[i].id))
      continue;
    if (is_open) trial.assessment.questions.push_back({trial.ids.size(), open->leeway, open->evidence});
    trial.assessment.judgements.push_back(std::move(all.judgements[i]));
    trial.ids.push_back(offers[i].id);
  }
  return trial;
}

Trial list_trial(Trial trial, const std::vector<Offer>& offers, const matching::Lexicon& lexicon) {
  const matching::Matcher matcher(lexicon, trial.question->query);
  matching::Candidates candidates(matcher, nullptr);
  for (const Offer& offer : offers) candidates.add(offer);
  return trial_of(std::move(trial), candidates.assess(), offers);
}

void ask(const Benchmark& benchmark, const Questions& questions, bool is_absent, const matching::Lexicon& lexicon,
         Trials& trials) {
  std::set<std::string> left_out;
  for (const Benchmark::Question* question : is_absent ? questions : Questions{}) {
    left_out.insert(question->matches.begin(), question->matches.end());
  }
  worker::Catalogue catalogue(lexicon);
  for (const Offer& offer : benchmark.catalogue) {
    if (!left_out.contains(offer.id)) catalogue.add(offer);
  }
  catalogue.seal();
  std::size_t turn = 0;
  for (const Benchmark::Question* question : questions) {
    std::vector<Offer> offers;
    matching::Assessment assessment = catalogue.assess(question->query, offers);
    trials.in_catalogue.push_back(trial_of({question, is_absent}, std::move(assessment), offers));
    offers = catalogue.nearest(question->query, kListLength);
    trials.in_list.push_back(list_trial({question, is_absent}, offers, lexicon));
    if (question->matches.empty()) continue;
    offers.resize(std::min(offers.size(), 1 + (turn++ % 4)));
    trials.in_list.push_back(list_trial({question, is_absent, true}, offers, lexicon));
  }
}

}  // namespace

Trials run_trials(const Benchmark& benchmark, const matching::Lexicon& lexicon) {
  Questions all;
  std::array<Questions, kGaps> gaps;
  std::size_t matched = 0;
  for (const Benchmark::Question& question : benchmark.questions) {
    all.push_back(&question);
    if (!question.matches.empty()) gaps.at(matched++ % kGaps).push_back(&question);
  }
  Trials trials;
  ask(benchmark, all, false, lexicon, trials);
  for (const Questions& questions : gaps) ask(benchmark, questions, true, lexicon, trials);
  return trials;
}

}  // namespace pb::fitting
