#include "common/domain/matching/matcher.h"

#include "common/domain/offer/gtin.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

// In log-odds. docs/ranking.md says how they were chosen. Whoever gives a part number gets a stricter judge.
constexpr double kScoreMin = -1;
constexpr double kScoreMinWithPartNumber = 0.4;
constexpr double kScoreMargin = 1.4;

constexpr Match different(std::string_view why) { return {Verdict::kDifferent, why}; }
constexpr Match kAccessory = {Verdict::kAccessory, "it is made for the product"};

std::string words_of(const Query& query) {
  if (query.q.empty()) return query.mpn;
  const std::string gtin = typed_gtin(query.q);
  return gtin.empty() || parse_gtin(query.q) ? query.q : replace_all(query.q, gtin, " ");
}

bool reads_like_a_title(const Title& query) {
  const std::size_t words = query.word_count();
  return words >= 5 || (words >= 4 && !query.codes.empty()) || (words >= 3 && !query.mpn.empty());
}

// The differences that make another product, however alike the rest is.
std::optional<Match> find_conflict(const Comparison& comparison) {
  if (comparison.models_conflict()) return different("another model");
  if (comparison.measures_conflict()) return different("another capacity or size");
  if (comparison.variants_conflict()) return different("another variant or generation");
  if (comparison.offer_only_mentions_it()) return different("it only comes with what was asked for");
  return std::nullopt;
}

}  // namespace

std::string typed_gtin(std::string_view q) {
  if (auto whole = parse_gtin(q)) return std::move(*whole);
  for (const std::string_view word : split_any(q, " ,")) {
    if (word.size() >= 12 && all_digits(word) && parse_gtin(word)) return std::string(word);
  }
  return {};
}

Matcher::Matcher(const Lexicon& lexicon, const Query& query, const Weights& weights)
    : lexicon_(lexicon),
      weights_(weights),
      gtin_(query.gtin.empty() ? typed_gtin(query.q) : query.gtin),
      has_q_(!query.q.empty()),
      gtin_is_guess_(query.gtin.empty() && parse_gtin(query.q)),
      title_(lexicon, words_of(query), query.brand, query.mpn),
      is_long_(has_q_ && reads_like_a_title(title_)) {}

bool Matcher::is_specific() const {
  bool names_model = false;
  for (std::size_t at = 0; at < title_.own_tokens; ++at) names_model = names_model || title_.is_model(at);
  return names_model || is_long_ || !gtin_.empty() || !title_.mpn.empty();
}

Match Matcher::judge(const Offer& offer, const Title& title, bool found_by_gtin) const {
  const bool both_have_gtin = !gtin_.empty() && !offer.gtin.empty();
  const bool same_gtin = both_have_gtin ? gtin_key(gtin_) == gtin_key(offer.gtin) : !gtin_.empty() && found_by_gtin;
  if (both_have_gtin && !same_gtin && !gtin_is_guess_) return different("another barcode");
  if (!has_q_) return judge_identifiers_alone(title, same_gtin);
  if (same_gtin) return {Verdict::kIdentifier, "same barcode"};
  if (!title_.mpn.empty() && title_.mpn == title.mpn) {
    // Many makers use the same short numbers.
    const bool is_distinctive = title_.mpn.size() >= 5 && has_digit(title_.mpn);
    if (brands_agree(title_.brand, title.brand).value_or(is_distinctive))
      return {Verdict::kIdentifier, "same part number"};
  }
  return judge_words(offer, title);
}

Match Matcher::judge_identifiers_alone(const Title& title, bool same_gtin) const {
  if (!brands_agree(title_.brand, title.brand).value_or(true)) return different("another brand");
  const bool both_have_mpn = !title_.mpn.empty() && !title.mpn.empty();
  if (both_have_mpn && title_.mpn != title.mpn) return different("another part number");
  if (same_gtin) return {Verdict::kIdentifier, "same barcode"};
  if (both_have_mpn) return {Verdict::kIdentifier, "same part number"};
  if (title_.mpn.empty() || !title.tokens.spell(title_.mpn)) return different("it has no such identifier");
  if (Comparison(title_, title).offer_is_accessory()) return kAccessory;
  return {Verdict::kTitle, "its title has the part number"};
}

Match Matcher::judge_words(const Offer& offer, const Title& title) const {
  const Comparison comparison(title_, title);
  const bool has_every_word = comparison.offer_has_every_word();
  const auto pack = offer.pack_size ? offer.pack_size : title.pack;
  if (title_.pack && pack.value_or(is_long_ ? *title_.pack : 1) != *title_.pack) return different("another pack");
  if (!has_every_word || (is_long_ && !title_.mpn.empty())) return judge_loosely(comparison);

  if (comparison.offer_is_accessory()) return kAccessory;
  if (const auto conflict = find_conflict(comparison)) return *conflict;
  // With no model named, "usb cable" from one brand is not that of another.
  if (!brands_agree(title_.brand, title.brand).value_or(true) && !title.tokens.spell(title_.brand) && !is_specific()) {
    return different("another brand");
  }
  return {Verdict::kTitle, "it has every word"};
}

Match Matcher::judge_loosely(const Comparison& comparison) const {
  constexpr Match kLacksWords = different("it lacks words of the query");
  if (!is_long_ && title_.codes.empty() && title_.mpn.empty()) return kLacksWords;
  const Evidence evidence = gather_evidence(comparison);
  const bool same_part = evidence.shows(Sign::kSamePartNumber);
  const bool same_code = same_part || evidence.shows(Sign::kSameCode);
  if (!is_long_ && !same_code) return kLacksWords;

  const double score = weights_.score(evidence);
  const bool names_the_product = score > kScoreMin || same_code || evidence[Sign::kQueryWordsShared] > 0.4;
  if (evidence.shows(Sign::kAccessory) && names_the_product) return kAccessory;
  // A full part number settles what titles word loosely. A short one such as "X200" may name a whole family.
  const bool is_settled = same_part || evidence[Sign::kSameCodeLength] >= 0.5;
  if (const auto conflict = find_conflict(comparison); conflict && !is_settled) return *conflict;
  if (score <= (title_.mpn.empty() ? kScoreMin : kScoreMinWithPartNumber))
    return {Verdict::kDifferent, "the titles differ too much", score};
  return {Verdict::kTitle, same_code ? "same model code" : "the titles agree closely", score};
}

void keep_likeliest(std::span<Match> matches) {
  // A match that needed no model is as good as the model's surest.
  constexpr double kCertain = 4;
  double best = kScoreMin;
  for (const Match& match : matches) {
    if (match.is_same_product()) best = std::max(best, std::min(match.score.value_or(kCertain), kCertain));
  }
  for (Match& match : matches) {
    if (match.is_same_product() && match.score && *match.score < best - kScoreMargin) {
      match = {Verdict::kDifferent, "the retailer has a closer match", match.score};
    }
  }
}

Condition condition_of(const Offer& offer, const Title& title) {
  const Condition stated = offer.condition.value_or(Condition::kNew);
  return stated == Condition::kNew ? title.condition.value_or(stated) : stated;
}

}  // namespace pb::matching
