#include "common/domain/matching/matcher.h"

#include "common/domain/matching/relation.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

using Leeway = Ruling::Leeway;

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
std::optional<Ground> find_conflict(const Comparison& comparison) {
  if (comparison.models_conflict()) return Ground::kOtherModel;
  if (comparison.measures_conflict()) return Ground::kOtherSize;
  if (comparison.variants_conflict()) return Ground::kOtherVariant;
  if (comparison.editions_conflict()) return Ground::kOtherEdition;
  return std::nullopt;
}

bool part_numbers_differ(const Title& a, const Title& b) { return !a.mpn.empty() && !b.mpn.empty() && a.mpn != b.mpn; }

}  // namespace

std::string typed_gtin(std::string_view q) {
  if (auto whole = parse_gtin(q)) return std::move(*whole);
  for (const std::string_view word : split_any(q, " ,")) {
    if (word.size() >= 12 && all_digits(word) && parse_gtin(word)) return std::string(word);
  }
  return {};
}

bool is_for_own_use(std::string_view gtin) {
  const std::string_view digits = gtin_key(gtin);
  // The prefixes that GS1 sets aside: 0 and 2 of a GTIN-8, and 02, 04 and 20 to 29 of a GTIN-13.
  if (digits.size() <= 8) return !digits.empty() && (digits.size() < 8 || digits.front() == '2');
  return (digits.size() == 13 && digits.front() == '2') || (digits.size() == 12 && contains("24", digits.substr(0, 1)));
}

Matcher::Matcher(const Lexicon& lexicon, const Query& query)
    : lexicon_(lexicon),
      gtin_(query.gtin.empty() ? typed_gtin(query.q) : query.gtin),
      has_q_(!query.q.empty()),
      q_is_barcode_(parse_gtin(query.q).has_value()),
      gtin_is_guess_(query.gtin.empty() && q_is_barcode_),
      title_(lexicon, words_of(query), query.brand, query.mpn),
      is_long_(has_q_ && reads_like_a_title(title_)),
      tolerates_gaps_(is_long_ || !title_.codes.empty() || !title_.mpn.empty() || title_.word_count() >= 3) {}

bool Matcher::is_specific() const {
  bool names_model = false;
  for (std::size_t at = 0; at < title_.own_tokens; ++at) names_model = names_model || title_.is_model(at);
  return names_model || is_long_ || !gtin_.empty() || !title_.mpn.empty();
}

std::vector<std::size_t> Matcher::unknown_words(const WordStatistics& statistics) const {
  std::vector<std::size_t> unknown;
  for (std::size_t first = 0; first < title_.own_tokens; first = title_.tokens.word_end(first) + 1) {
    const std::size_t last = title_.tokens.word_end(first);
    // The letters of "SONIX-400" are part of a model number.
    if (has_digit(title_.tokens.text(first, last))) continue;
    for (std::size_t at = first; at <= last; ++at) {
      const std::string_view word = title_.tokens.text(at);
      if (title_.role(at) == Role::kNone && character_count(word) >= 4 && !statistics.knows(word))
        unknown.push_back(at);
    }
  }
  return unknown;
}

std::optional<Ground> Matcher::rule_on_barcode(const Offer& offer) const {
  if (gtin_.empty() || offer.gtin.empty()) return std::nullopt;
  const bool is_reliable = !offer.identifier_ambiguous && !is_for_own_use(gtin_) && !is_for_own_use(offer.gtin);
  if (gtin_key(gtin_) != gtin_key(offer.gtin)) {
    return !gtin_is_guess_ && (is_reliable || !has_q_) ? std::optional(Ground::kOtherBarcode) : std::nullopt;
  }
  // Without words, a brand or a part number can still contradict it.
  return is_reliable && has_q_ ? std::optional(Ground::kSameBarcode) : std::nullopt;
}

Ruling Matcher::rule(const Offer& offer, const Comparison& comparison, bool found_by_gtin, Evidence& evidence) const {
  if (const auto ground = rule_on_barcode(offer)) return {*ground};
  const Title& title = comparison.offer.title;
  const bool same_gtin =
      !gtin_.empty() && (offer.gtin.empty() ? found_by_gtin : gtin_key(gtin_) == gtin_key(offer.gtin));
  if (!has_q_ || (q_is_barcode_ && same_gtin)) {
    if (same_gtin && offer.identifier_ambiguous && names_accessory(title)) return {Ground::kBarcodeUnreliable};
    return {rule_on_identifiers_alone(comparison, same_gtin)};
  }
  if (same_gtin && offer.gtin.empty() && !is_for_own_use(gtin_)) return {Ground::kSameBarcode};
  if (!title_.mpn.empty() && title_.mpn == title.mpn) {
    // Many makers use the same short numbers.
    const bool is_distinctive = title_.mpn.size() >= 5 && has_digit(title_.mpn);
    if (brands_agree(title_, title).value_or(is_distinctive)) {
      weigh_codes(comparison, evidence);
      return {Ground::kSamePartNumber};
    }
  }
  const Ruling ruling = rule_on_words(offer, comparison, evidence);
  if (!same_gtin) return ruling;
  if (Match::on(ruling.ground).is_same_product()) return {Ground::kSameBarcode};
  return ruling.ground == Ground::kLacksWords && !comparison.shares_nothing()
             ? Ruling{Ground::kBarcodeUnreliable, ruling.leeway}
             : ruling;
}

Ground Matcher::rule_on_identifiers_alone(const Comparison& comparison, bool same_gtin) const {
  const Title& title = comparison.offer.title;
  if (brands_agree(title_, title) == false) return Ground::kOtherBrand;
  if (part_numbers_differ(title_, title)) return Ground::kOtherPartNumber;
  if (same_gtin) return Ground::kSameBarcode;
  if (title_.mpn.empty()) return Ground::kNoIdentifier;
  if (!title.mpn.empty()) return Ground::kSamePartNumber;
  if (!title.tokens.spell(title_.mpn)) return Ground::kNoIdentifier;
  return comparison.offer_is_accessory() ? Ground::kAccessory : Ground::kPartNumberInTitle;
}

Ruling Matcher::rule_on_words(const Offer& offer, const Comparison& comparison, Evidence& evidence) const {
  const Title& title = comparison.offer.title;
  const bool has_every_word = comparison.offer_has_every_word();
  if (is_long_ || (tolerates_gaps_ && !has_every_word)) weigh_codes(comparison, evidence);
  if (title_.pack) {
    const auto pack = offer.pack_size ? offer.pack_size : title.pack;
    // A title that states the contents of one piece and no pack is of one piece.
    const bool is_single = !is_long_ || (comparison.query.shares_a_measure() && !evidence.shares_a_code());
    if (pack.value_or(is_single ? 1 : *title_.pack) != *title_.pack) return {Ground::kOtherPack};
  }
  if (!has_every_word || (is_long_ && part_numbers_differ(title_, title)))
    return rule_on_some_words(comparison, evidence);
  if (comparison.offer_lists_smaller_sizes(offer.from_price)) return {Ground::kPriceOfSmallerSize};
  return rule_on_every_word(comparison);
}

Ruling Matcher::rule_on_every_word(const Comparison& comparison) const {
  const Title& title = comparison.offer.title;
  // With no model named, "usb cable" from one brand is not that of another.
  if (brands_agree(title_, title) == false && !title.tokens.spell(title_.brand) && !is_specific())
    return {Ground::kOtherBrand};
  if (comparison.offer_is_accessory()) return {Ground::kAccessory};
  if (comparison.offer_is_substitute()) return {Ground::kSubstitute};
  if (const auto conflict = find_conflict(comparison)) return {*conflict};
  if (comparison.offer.shares_every_word() && comparison.query.shares_every_word()) return {Ground::kExactTitle};
  if (comparison.offer_only_mentions_it()) return {Ground::kOnlyMentioned};
  if (!is_long_) return {Ground::kEveryWord};
  return {Ground::kEveryWord, title_.mpn.empty() ? Leeway::kRank : Leeway::kDecide};
}

Ruling Matcher::rule_on_some_words(const Comparison& comparison, const Evidence& evidence) const {
  const bool lacks_only_size = comparison.offer_lacks_only_size();
  if (!tolerates_gaps_ && !lacks_only_size) return {Ground::kLacksWords};
  const bool may_match = is_long_ || evidence.shares_a_code();
  if ((!is_long_ || lacks_only_size) && (lacks_only_size || may_match) && comparison.offer_is_accessory())
    return {Ground::kAccessory};
  if (!evidence.shares_a_full_code()) {
    if (const auto conflict = find_conflict(comparison)) return {*conflict};
    const bool other_choice =
        comparison.choices_conflict(Role::kVariety) || (!is_long_ && comparison.choices_conflict(Role::kColour));
    if (other_choice && (!is_long_ || !evidence.shares_a_code())) return {Ground::kOtherVariant};
  }
  if (is_long_ && title_.mpn.empty() && drops_only_a_remark(comparison)) return {Ground::kTitlesAgree, Leeway::kRank};
  if (evidence.shares_a_code() && comparison.offer_is_substitute()) return {Ground::kSubstitute, Leeway::kDoubt};
  // A part of another maker may carry the number of the one that it replaces.
  const Title& title = comparison.offer.title;
  if (brands_agree(title_, title) == false && !title.tokens.spell(title_.brand) && !title_.tokens.spell(title.brand) &&
      !comparison.query.shares(0)) {
    return {Ground::kOtherBrand, Leeway::kDoubt};
  }
  if (may_match) return {Ground::kLacksWords, Leeway::kDecide};
  if (lacks_only_size) return {Ground::kSizeUnstated};
  const bool may_be_a_title = title_.word_count() >= 4 && !Relation(comparison, false).swaps_a_word;
  return {Ground::kLacksWords, may_be_a_title ? Leeway::kDecideStrictly : Leeway::kDoubt};
}

}  // namespace pb::matching
