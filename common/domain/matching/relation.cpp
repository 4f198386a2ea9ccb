#include "common/domain/matching/relation.h"

namespace pb::matching {
namespace {

constexpr std::size_t kSwappedWordsMax = 3;

// A word of the product's own name that the other title lacks.
bool is_own_word(const Side& side, std::size_t at) {
  const Role role = side.title.role(at);
  return side.lacks_partner(at) && side.title.clause(at) == Clause::kMain && role != Role::kMeasure &&
         role != Role::kPackaging;
}

std::size_t own_word_count(const Side& side) {
  std::size_t halves = 0;
  for (std::size_t at = 0; at < side.title.own_tokens; ++at) {
    if (is_own_word(side, at)) halves += side.title.tokens[at].unspaced ? 1U : 2U;
  }
  return (halves + 1) / 2;
}

bool names_a_noun(const Title& title) {
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (is_noun(title.role(at))) return true;
  }
  return false;
}

bool names_a_model(const Title& title) {
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (title.is_model(at)) return true;
  }
  return false;
}

// The offer's first and last word of the query, sizes aside.
std::pair<std::size_t, std::size_t> shared_span(const Side& offer) {
  std::size_t first = offer.title.own_tokens;
  std::size_t last = 0;
  for (std::size_t at = 0; at < offer.title.own_tokens; ++at) {
    if (!offer.shares(at) || !offer.title.is_telling(at) || offer.title.role(at) == Role::kMeasure) continue;
    first = std::min(first, at);
    last = at;
  }
  return {first, last};
}

// Where the title last names a kind of product.
std::optional<std::size_t> last_product_noun(const Title& title) {
  std::optional<std::size_t> last;
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (title.role(at) == Role::kProduct && title.clause(at) == Clause::kMain) last = at;
  }
  return last;
}

// "Ashen Crown 3", "Ashen Crown: Shadow Coast"
bool starts_sequel(const Title& title, std::size_t at) {
  // "20-60x" and "18-55mm" are ranges with a unit.
  const bool starts_range = at + 1 < title.own_tokens && title.tokens[at + 1].gap == Gap::kJoined &&
                            title.tokens[at + 1].has_digit && title.tokens[at + 1].has_letter;
  if (title.continues_at(at)) return title.is_model(at) && title.tokens[at].is_number() && !starts_range;
  return title.tokens[at].follows_colon && title.role(at) == Role::kNone && title.continues_at(at + 1);
}

void read_additions(const Comparison& comparison, Relation& relation) {
  const Title& query = comparison.query.title;
  const Side& offer = comparison.offer;
  const Title& title = offer.title;
  auto [first, last] = shared_span(offer);
  const std::size_t words = query.word_count() - std::min(query.word_count(), query.measures.size());
  const bool has_model = names_a_model(query);
  const bool has_noun = names_a_noun(query);
  // "Milk" or "olive oil" may be someone's whole title, but whoever types it means any brand's.
  if (!has_model && words <= 2 && (first > 0 || (words < 2 && has_noun))) return;
  // "Orbit X2 Wireless Headphones" only says what an Orbit X2 is.
  const auto explanation = has_model && !has_noun ? last_product_noun(title) : std::nullopt;
  last = std::max(last, explanation.value_or(0));
  // In "Drip Tray Brewo EM200", the words before the brand and the model are no brand.
  const bool brand_is_found =
      has_model && !explanation && first < title.own_tokens && !title.is_model(first) && offer.partner[first] == 0;
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (!offer.lacks_partner(at)) continue;
    relation.adds_detail = !explanation;
    if (!is_own_word(offer, at) || words < 2) continue;
    if (title.may_name_a_kind(at) && (at > last || (at + 1 < first && brand_is_found))) {
      const bool is_product = title.role(at) == Role::kProduct;
      relation.addition = std::max(relation.addition, is_product ? Addition::kProductNoun : Addition::kOtherWords);
    }
    if (at < first || explanation) continue;
    const bool is_sequel =
        at == last + 1 && !has_model && starts_sequel(title, at) && (title.continues_at(at) || !has_noun);
    relation.adds_variety |= is_sequel || title.role(at) == Role::kVariety || title.role(at) == Role::kFood;
    relation.is_bare = relation.is_bare && (title.role(at) == Role::kStandard || title.role(at) == Role::kProduct);
  }
}

// A word that tells one product of a range from another.
bool is_choice(const Title& title, std::size_t at) {
  const Role role = title.role(at);
  if (title.tokens[at].has_digit) return role != Role::kMeasure;
  if (role <= Role::kProduct || role == Role::kVariant || role == Role::kEdition) return true;
  return title.clause(at) == Clause::kMain &&
         (role == Role::kFood || role == Role::kVariety || role == Role::kColour || role == Role::kSize);
}

}  // namespace

Relation::Relation(const Comparison& comparison, bool lacks_pack)
    : has_every_word(comparison.offer_has_every_word()),
      is_exact(has_every_word && !lacks_pack && comparison.query.shares_every_word() &&
               comparison.offer.shares_every_word()),
      lacks_size(lacks_pack || (!comparison.query.title.measures.empty() && !comparison.query.shares_a_measure())),
      lacks_first_word(comparison.query.title.own_tokens > 0 && comparison.query.lacks_partner(0) &&
                       comparison.query.title.role(0) == Role::kNone),
      starts_as_asked(comparison.offer.title.own_tokens > 0 && comparison.offer.shares(0)) {
  is_bare = has_every_word && starts_as_asked;
  if (is_exact) return;
  read_additions(comparison, *this);
  const std::size_t missing = own_word_count(comparison.query);
  // A leading "original" means genuine, and names no variety.
  const bool only_genuine = has_every_word && missing == 1 && comparison.query.lacks_partner(0);
  if (missing == 0 || only_genuine) return;
  const std::size_t extra = own_word_count(comparison.offer);
  swaps_a_word = extra > 0 && ((missing == 1 && extra <= kSwappedWordsMax) || swaps_in_place(comparison));
}

bool drops_only_a_remark(const Comparison& comparison) {
  constexpr std::size_t kSharedWordsMin = 5;
  constexpr std::size_t kAddedWordsMax = 2;
  const Side& query = comparison.query;
  const Side& offer = comparison.offer;
  if (own_word_count(query) > 0 || own_word_count(offer) > kAddedWordsMax) return false;
  std::size_t shared = 0;
  for (std::size_t at = 0; at < query.title.own_tokens; ++at) {
    if (!query.title.is_telling(at)) continue;
    const bool matters =
        query.title.clause(at) == Clause::kFor || query.title.role(at) == Role::kMeasure || is_choice(query.title, at);
    if (!query.shares(at) && matters) return false;
    shared += query.shares(at) ? 1U : 0U;
  }
  for (std::size_t at = 0; at < offer.title.own_tokens; ++at) {
    // Another remark in its place may contradict it.
    if (offer.lacks_partner(at) && (is_choice(offer.title, at) || offer.title.clause(at) != Clause::kMain))
      return false;
  }
  return shared >= kSharedWordsMin;
}

bool swaps_in_place(const Comparison& comparison) {
  const Side& query = comparison.query;
  const Side& offer = comparison.offer;
  for (std::size_t first = 0; first < query.title.own_tokens; ++first) {
    if (!is_own_word(query, first) || (first > 0 && !query.shares(first - 1))) continue;
    std::size_t end = first;
    while (end < query.title.own_tokens && !query.shares(end)) ++end;
    const std::size_t other_first = first == 0 ? 0 : query.partner[first - 1] + 1;
    const std::size_t other_end = end == query.title.own_tokens ? offer.title.own_tokens : query.partner[end];
    if (other_first >= other_end || other_end > offer.title.own_tokens) continue;
    if (end - first > kSwappedWordsMax || other_end - other_first > kSwappedWordsMax) continue;
    bool all_differ = is_own_word(offer, other_first);
    for (std::size_t at = other_first; at < other_end; ++at) all_differ = all_differ && !offer.shares(at);
    if (all_differ) return true;
  }
  return false;
}

}  // namespace pb::matching
