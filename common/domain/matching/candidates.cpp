#include "common/domain/matching/candidates.h"

#include "common/domain/matching/kind.h"

namespace pb::matching {
namespace {

using Leeway = Ruling::Leeway;

// The statistics of a smaller catalogue say no more than those of a live reply.
constexpr std::size_t kCatalogueTitlesMin = 200;
// Only so many of the most similar offers are scored, apart from those with a code or every word of the query.
constexpr std::size_t kScoredMax = 20;
// An offer that is less similar than this to a query is not worth showing as uncertain.
constexpr double kSimilarityMin = 0.15;
// A match that needed no model is as good as the model's surest.
constexpr double kCertain = 3;
constexpr double kStrictness = 0.7;
// With less of the query, an accessory is one for some other product.
constexpr double kAccessoryShareMin = 0.4;

void answer(const Assessment::Question& question, double score, const Thresholds& thresholds, Match& match) {
  const Evidence& evidence = question.evidence;
  if (question.leeway == Leeway::kRank) {
    match.score = std::max(score, thresholds.sure);
    return;
  }
  if (evidence.shows(Feature::kAccessory) &&
      (evidence.shares_a_code() || evidence[Feature::kQueryShare] > kAccessoryShareMin)) {
    match.rest_on(Ground::kAccessory);
    return;
  }
  match.score = score - (question.leeway == Leeway::kDecideStrictly ? kStrictness : 0);
  if (question.leeway == Leeway::kDoubt) match.score = std::min(score, thresholds.sure - thresholds.margin);
  if (*match.score >= thresholds.sure) {
    match.rest_on(evidence.shares_a_code() ? Ground::kSameCode : Ground::kTitlesAgree);
  } else if (match.verdict != Verdict::kUncertain) {
    match.rest_on(score >= thresholds.doubt ? Ground::kTitlesPartlyAgree : Ground::kTitlesDiffer);
  }
}

void keep_likeliest(std::vector<Judgement>& judgements, const Thresholds& thresholds) {
  double best = thresholds.sure;
  for (const Judgement& each : judgements) {
    if (each.match.is_same_product()) best = std::max(best, std::min(each.match.score.value_or(kCertain), kCertain));
  }
  for (Judgement& each : judgements) {
    Match& match = each.match;
    if (match.is_same_product() && match.score && *match.score < best - thresholds.margin)
      match.rest_on(Ground::kCloserMatch);
  }
}

// A seller that lists the exact title does not list the same product again under a longer one.
void prefer_exact_titles(std::vector<Judgement>& judgements) {
  std::vector<std::pair<std::uint64_t, Condition>> exact;
  for (const Judgement& each : judgements) {
    if (each.match.is_same_product() && each.relation.is_exact && each.piece_price)
      exact.emplace_back(each.seller, each.condition);
  }
  std::ranges::sort(exact);
  for (Judgement& each : judgements) {
    const bool differs = each.relation.adds_detail || !each.relation.has_every_word;
    if (each.match.verdict == Verdict::kTitle && differs &&
        std::ranges::binary_search(exact, std::pair(each.seller, each.condition))) {
      each.match.rest_on(each.relation.has_every_word ? Ground::kAddsWords : Ground::kCloserMatch);
    }
  }
}

}  // namespace

std::vector<Judgement> decide(Assessment assessment, const Model& model, const Thresholds& thresholds) {
  std::vector<Judgement> judgements = std::move(assessment.judgements);
  for (const Assessment::Question& question : assessment.questions) {
    answer(question, model.score(question.evidence), thresholds, judgements[question.offer].match);
  }
  keep_likeliest(judgements, thresholds);
  prefer_exact_titles(judgements);
  return judgements;
}

struct Candidates::Item {
  Item(const Matcher& matcher, const Offer& listed)
      : offer(listed), title(matcher.read(listed)), comparison(matcher.query(), title) {}

  const Offer& offer;
  const Title title;
  Comparison comparison;
  bool corrected = false;
  KindFit kind = KindFit::kNotAsked;
  Ruling ruling;
  Evidence evidence;
};

Candidates::Candidates(const Matcher& matcher, const WordStatistics* catalogue, bool found_by_gtin)
    : matcher_(matcher), catalogue_(catalogue), found_by_gtin_(found_by_gtin), knows_all_words_(catalogue != nullptr) {
  if (catalogue == nullptr) return;
  misspelt_ = matcher.unknown_words(*catalogue);
  if (catalogue->titles() < kCatalogueTitlesMin) catalogue_ = nullptr;
}

Candidates::~Candidates() = default;

Match Candidates::add(const Offer& offer) {
  return rule_on(*items_.emplace_back(std::make_unique<Item>(matcher_, offer)));
}

Match Candidates::rule_on(Item& item) const {
  item.corrected = item.comparison.correct(misspelt_);
  item.ruling = matcher_.rule(item.offer, item.comparison, found_by_gtin_, item.evidence);
  if (item.ruling.ground == Ground::kEveryWord && !matcher_.is_long()) {
    item.kind = kind_fit(item.comparison, catalogue_);
    if (item.kind == KindFit::kOther) item.ruling = {Ground::kOtherKind};
    if (item.kind == KindFit::kQualified) item.ruling = {Ground::kQualifiedKind};
  }
  return Match::on(item.ruling.ground);
}

Assessment Candidates::assess() {
  const auto is_match = [](const auto& item) { return Match::on(item->ruling.ground).is_same_product(); };
  const auto is_open = [](const auto& item) { return item->ruling.leeway != Leeway::kNone; };
  // Counting words costs more than all the rules, and most replies to a short query do without.
  const bool may_be_misspelt = !knows_all_words_ && std::ranges::none_of(items_, is_match);
  WordStatistics of_list;
  if (catalogue_ == nullptr && (may_be_misspelt || std::ranges::any_of(items_, is_open))) {
    for (const auto& item : items_) of_list.add(item->title);
  }
  if (may_be_misspelt) misspelt_ = matcher_.unknown_words(of_list);
  if (may_be_misspelt && !misspelt_.empty()) {
    for (const auto& item : items_) rule_on(*item);
  }

  qualify_outliers();

  Assessment assessment;
  assessment.judgements.reserve(items_.size());
  for (const auto& item : items_) {
    Match match = Match::on(item->ruling.ground);
    match.corrected_spelling = item->corrected;
    assessment.judgements.push_back(judgement_of(matcher_, item->offer, item->comparison, match));
  }
  if (std::ranges::any_of(items_, is_open)) ask_model(catalogue_ != nullptr ? *catalogue_ : of_list, assessment);
  return assessment;
}

void Candidates::qualify_outliers() {
  std::vector<Item*> plain;
  std::vector<KindTraits> traits;
  for (const auto& item : items_) {
    if (item->kind != KindFit::kSame) continue;
    plain.push_back(item.get());
    traits.emplace_back(item->offer, item->title);
  }
  for (const std::size_t outlier : find_outliers(traits)) plain[outlier]->ruling = {Ground::kQualifiedKind};
}

// Offers that a rule has decided are weighed too, since they are the rivals of the rest.
void Candidates::ask_model(const WordStatistics& statistics, Assessment& assessment) {
  const std::vector<WeighedWord> asked = weigh_words(matcher_.query(), statistics);
  std::vector<WeighedPair> pairs;
  std::vector<std::size_t> order;
  pairs.reserve(items_.size());
  order.reserve(items_.size());
  for (const auto& item : items_) {
    order.push_back(pairs.size());
    pairs.emplace_back(item->comparison, asked, statistics);
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return pairs[index].similarity; });
  std::size_t rank = 0;
  std::erase_if(order, [&](std::size_t index) {
    const Item& item = *items_[index];
    const bool is_near = ++rank <= kScoredMax && pairs[index].similarity >= kSimilarityMin;
    return !is_near && !item.evidence.shares_a_code() && item.ruling.leeway != Leeway::kRank;
  });
  std::vector<Rival> rivals;
  rivals.reserve(order.size());
  for (const std::size_t index : order) {
    weigh_pair(items_[index]->comparison, pairs[index], items_[index]->evidence);
    rivals.push_back({&pairs[index], &items_[index]->evidence});
  }
  weigh_rivals(rivals);
  for (const std::size_t index : order) {
    const Item& item = *items_[index];
    if (item.ruling.leeway != Leeway::kNone) assessment.questions.push_back({index, item.ruling.leeway, item.evidence});
  }
}

std::vector<Judgement> Candidates::judge() {
  return decide(assess(), catalogue_ != nullptr ? Model::for_catalogues() : Model::for_lists(), {});
}

}  // namespace pb::matching
