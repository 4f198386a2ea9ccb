#include "common/domain/matching/evidence.h"

#include <cmath>

#include "common/domain/matching/relation.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

// Comparing candidates takes time by the square of this, and later words are no longer the name of the product.
constexpr std::size_t kWeighedWordsMax = 48;
// What a word counts for when the other title has only a similar one.
constexpr double kSimilarWordCredit = 0.8;
constexpr double kSimilarNumberCredit = 0.6;
// The query matters more: a shop's title may say more about the same product.
constexpr double kQueryShareExponent = 0.65;

// Shops misspell, shorten and inflect words, join them into compounds, and cut titles off.
bool are_similar_words(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  const std::size_t letters = character_count(a);
  if (letters < 2) return false;
  if (b.starts_with(a)) return letters >= 3 || !is_ascii(a.front());
  if (letters < 3) return false;
  if (b.ends_with(a) && (letters >= 4 || character_count(b) == letters + 1)) return true;
  if (character_count(b) >= (is_ascii(a.front()) ? 5 : 4) && one_edit_apart(a, b)) return true;
  const std::size_t stem = character_count(a.substr(0, std::ranges::mismatch(a, b).in1 - a.begin()));
  return stem >= 5 && stem + 2 >= letters;
}

// "25" and "25pcs", or "dmcts3" and "dmcts3s", but not "25" and "250".
bool are_similar_numbers(std::string_view a, std::string_view b) {
  if (a.size() > b.size()) std::swap(a, b);
  if (a.size() < 2 || a.size() == b.size()) return a == b;
  return (b.starts_with(a) && !is_digit(b[a.size()]) && b[a.size()] != '.') ||
         (b.ends_with(a) && is_letter(b[b.size() - a.size() - 1]));
}

void pair_similar_words(const Comparison& comparison, WeighedPair& pair) {
  const Tokens& left = comparison.query.title.tokens;
  const Tokens& right = comparison.offer.title.tokens;
  for (WeighedWord& asked : pair.query) {
    for (WeighedWord& offered : pair.offer) {
      if (asked.shared == 1 || offered.shared == 1) continue;
      const std::string_view a = left.text(asked.token);
      const std::string_view b = right.text(offered.token);
      const bool has_digits = left[asked.token].has_digit || right[offered.token].has_digit;
      if (has_digits ? are_similar_numbers(a, b) : are_similar_words(a, b)) {
        asked.shared = offered.shared = has_digits ? kSimilarNumberCredit : kSimilarWordCredit;
      }
    }
  }
}

double share_of(const std::vector<WeighedWord>& words) {
  double all = 0;
  double shared = 0;
  for (const WeighedWord& word : words) {
    all += word.weight;
    shared += word.weight * word.shared;
  }
  return all > 0 ? shared / all : 0;
}

// What one title has that the other lacks.
struct Leftovers {
  double weight = 0;
  // Of the words that the retailer uses in other titles.
  double known_weight = 0;
  // The first words of a title name the product, and the later ones describe it.
  double early_weight = 0;
  double rarest_word = 0;
  double rarest_number = 0;
  // How much a word looks like a brand, or like a kind of thing.
  double leader = 0;
  double ender = 0;

  Leftovers(const Title& title, const std::vector<WeighedWord>& words) {
    double place = 0;
    for (const WeighedWord& word : words) {
      ++place;
      if (word.shared > 0) continue;
      weight += word.weight;
      known_weight += word.counts.titles > 0 ? word.weight : 0;
      early_weight += word.weight / std::sqrt(place) * (title.clause(word.token) == Clause::kMain ? 1 : 0.5);
      if (title.role(word.token) == Role::kMeasure) continue;
      if (title.tokens[word.token].has_digit) {
        rarest_number = std::max(rarest_number, word.weight);
        continue;
      }
      rarest_word = std::max(rarest_word, word.weight);
      leader = std::max(leader, word.counts.titles == 0 && place == 1 ? 0.9 : word.counts.leading_share());
      ender = std::max(ender, word.counts.ending_share());
    }
  }
};

void weigh_leftovers(const Leftovers& missing, const Leftovers& extra, Evidence& evidence) {
  const auto put_three = [&](double Leftovers::* part, Feature of_query, Feature of_offer, Feature of_both) {
    evidence.put(of_query, missing.*part);
    evidence.put(of_offer, extra.*part);
    evidence.put(of_both, std::min(missing.*part, extra.*part));
  };
  using enum Feature;
  put_three(&Leftovers::weight, kMissingWeight, kExtraWeight, kSwappedWeight);
  put_three(&Leftovers::rarest_word, kRarestMissingWord, kRarestExtraWord, kRarestSwappedWord);
  put_three(&Leftovers::rarest_number, kRarestMissingNumber, kRarestExtraNumber, kRarestSwappedNumber);
  put_three(&Leftovers::leader, kMissingLeader, kExtraLeader, kSwappedLeader);
  put_three(&Leftovers::ender, kMissingEnder, kExtraEnder, kSwappedEnder);
  evidence.put(kMissingKnownWeight, missing.known_weight);
  evidence.put(kEarlyMissing, missing.early_weight);
  evidence.put(kEarlyExtra, extra.early_weight);
}

void weigh_shared_words(const Side& query, const std::vector<WeighedWord>& words, Evidence& evidence) {
  const Title& title = query.title;
  double weight = 0;
  double number_weight = 0;
  double measures = 0;
  for (const WeighedWord& word : words) {
    const Role role = title.role(word.token);
    weight += word.weight * word.shared;
    number_weight += title.is_model(word.token) ? word.weight * word.shared : 0;
    measures += role == Role::kMeasure ? word.shared : 0;
    evidence.raise(Feature::kRarestShared, word.weight * word.shared);
    evidence.set(Feature::kMeasureMissing, role == Role::kMeasure && word.shared == 0);
    evidence.set(Feature::kSameColour, role == Role::kColour && word.shared > 0);
  }
  evidence.put(Feature::kSharedWeight, weight);
  evidence.put(Feature::kSharedNumberWeight, number_weight);
  evidence.put(Feature::kMeasuresShared, measures);
  double neighbours = 0;
  for (std::size_t at = 1; at < title.own_tokens; ++at) {
    neighbours += query.shares(at - 1) && query.shares(at) && query.partner[at] - query.partner[at - 1] <= 1 ? 1 : 0;
  }
  evidence.put(Feature::kNeighboursShared,
               neighbours / static_cast<double>(std::max<std::size_t>(title.own_tokens, 2) - 1));
}

// The share of the query's runs of four characters that the offer has, however its words are split or inflected.
double letter_share(const Title& query, const Title& offer) {
  if (query.own_tokens == 0) return 0;
  const std::string_view asked = query.tokens.text(0, query.own_tokens - 1);
  const std::size_t length = 4 * asked.size() / character_count(asked);
  if (asked.size() < length) return 0;
  std::size_t found = 0;
  for (std::size_t at = 0; at + length <= asked.size(); ++at)
    found += contains(offer.tokens.characters(), asked.substr(at, length)) ? 1U : 0U;
  return static_cast<double>(found) / static_cast<double>(asked.size() - length + 1);
}

// A title with no brand beside it usually starts with one.
bool brand_is_shared(const Side& side, const Title& other) {
  if (!side.title.brand.empty() && contains(other.tokens.characters(), side.title.brand)) return true;
  return side.title.own_tokens > 0 && side.title.is_telling(0) && side.shares(0);
}

void weigh_brands(const Comparison& comparison, Evidence& evidence) {
  const Title& query = comparison.query.title;
  const Title& offer = comparison.offer.title;
  const std::optional<bool> agree = brands_agree(query, offer);
  const bool query_brand_shared = agree == true || brand_is_shared(comparison.query, offer);
  const bool offer_brand_shared = agree == true || brand_is_shared(comparison.offer, query);
  evidence.put(Feature::kBrandShared, (query_brand_shared ? 1 : 0) + (offer_brand_shared ? 1 : 0));
  evidence.set(Feature::kBrandsDiffer, agree == false);
  // Another maker's "compatible" or refilled version.
  const auto only_offer_has = [&](Role role) { return offer.has_role(role) && !query.has_role(role); };
  evidence.set(Feature::kSubstitute, (agree == false || !offer_brand_shared) &&
                                         (only_offer_has(Role::kFor) || only_offer_has(Role::kRefurbished)));
}

}  // namespace

std::vector<WeighedWord> weigh_words(const Title& title, const WordStatistics& statistics) {
  std::vector<WeighedWord> words;
  words.reserve(title.own_tokens);
  for (std::size_t at = 0; at < title.own_tokens && words.size() < kWeighedWordsMax; ++at) {
    const bool is_unit = title.role(at) == Role::kMeasure && !title.tokens[at].has_digit;
    if (!title.is_telling(at) || is_unit) continue;
    const WordStatistics::Counts counts = statistics.of(title, at);
    // A size is written in many ways, so its spelling says little about how rare it is.
    constexpr double kMeasureWeight = 0.45;
    const double rarity = title.role(at) == Role::kMeasure ? kMeasureWeight : statistics.rarity(counts);
    words.push_back({at, title.key(at), counts, title.tokens[at].unspaced ? rarity / 2 : rarity});
  }
  return words;
}

WeighedPair::WeighedPair(const Comparison& comparison, std::vector<WeighedWord> asked, const WordStatistics& statistics)
    : query(std::move(asked)), offer(weigh_words(comparison.offer.title, statistics)) {
  for (WeighedWord& word : query) word.shared = comparison.query.shares(word.token) ? 1 : 0;
  for (WeighedWord& word : offer) word.shared = comparison.offer.shares(word.token) ? 1 : 0;
  pair_similar_words(comparison, *this);
  query_share = share_of(query);
  offer_share = share_of(offer);
  similarity = std::pow(query_share, kQueryShareExponent) * std::pow(offer_share, 1 - kQueryShareExponent);
}

void weigh_pair(const Comparison& comparison, const WeighedPair& pair, Evidence& evidence) {
  const Title& query = comparison.query.title;
  const Title& offer = comparison.offer.title;
  evidence.put(Feature::kSimilarity, pair.similarity);
  evidence.put(Feature::kLetterShare, letter_share(query, offer));
  evidence.put(Feature::kQueryShare, pair.query_share);
  evidence.put(Feature::kOfferShare, pair.offer_share);
  evidence.put(Feature::kLargerShare, std::max(pair.query_share, pair.offer_share));
  weigh_leftovers({query, pair.query}, {offer, pair.offer}, evidence);
  weigh_shared_words(comparison.query, pair.query, evidence);
  weigh_brands(comparison, evidence);
  evidence.set(Feature::kSwapInPlace, swaps_in_place(comparison) && evidence.shows(Feature::kSwappedWeight));
  evidence.set(Feature::kMeasuresConflict, comparison.measures_conflict());
  evidence.set(Feature::kModelsConflict, comparison.models_conflict());
  evidence.set(Feature::kVariantsConflict, comparison.variants_conflict());
  for (const Role role : {Role::kColour, Role::kSize, Role::kVariety}) {
    evidence.set(Feature::kOtherChoice, comparison.choices_conflict(role));
  }
  evidence.set(Feature::kOtherPack, query.pack.value_or(1) != offer.pack.value_or(1));
  evidence.set(Feature::kAccessory, comparison.offer_is_accessory());
}

}  // namespace pb::matching
