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

void read_additions(const Comparison& comparison, Relation& relation) {
  const Title& query = comparison.query.title;
  const Side& offer = comparison.offer;
  const Title& title = offer.title;
  std::size_t first = title.own_tokens;
  std::size_t last = 0;
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (!offer.shares(at) || !title.is_telling(at) || title.role(at) == Role::kMeasure) continue;
    first = std::min(first, at);
    last = at;
  }
  const std::size_t words = query.word_count() - std::min(query.word_count(), query.measures.size());
  // "Orbit X2 Headphones" only says what an Orbit X2 is.
  const bool only_explains = names_a_model(query) && !names_a_noun(query) && title.has_role(Role::kProduct);
  // "Milk" or "olive oil" may be someone's whole title, but whoever types it means any brand's.
  const bool is_generic = !names_a_model(query) && words <= 2 && (first > 0 || (words < 2 && names_a_noun(query)));
  if (is_generic || only_explains) return;
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (!offer.lacks_partner(at)) continue;
    relation.adds_detail = true;
    if (!is_own_word(offer, at) || at < first || words < 2) continue;
    const bool is_sequel = at == last + 1 && title.continues_at(at) && title.is_model(at) &&
                           title.tokens[at].is_number() && !names_a_model(query);
    relation.adds_variety |= is_sequel || title.role(at) == Role::kVariety || title.role(at) == Role::kFood;
    relation.adds_ending |= at > last && title.may_name_a_kind(at);
  }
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
  constexpr std::size_t kSharedWordsMin = 4;
  const Side& query = comparison.query;
  if (own_word_count(query) > 0 || (!query.title.measures.empty() && !query.shares_a_measure())) return false;
  std::size_t shared = 0;
  for (std::size_t at = 0; at < query.title.own_tokens; ++at) {
    if (!query.title.is_telling(at)) continue;
    const Role role = query.title.role(at);
    const bool matters = query.title.clause(at) == Clause::kFor || query.title.tokens[at].has_digit ||
                         role <= Role::kProduct || role == Role::kVariant;
    if (!query.shares(at) && matters) return false;
    shared += query.shares(at) ? 1U : 0U;
  }
  for (std::size_t at = 0; at < comparison.offer.title.own_tokens; ++at) {
    const Role role = comparison.offer.title.role(at);
    if (comparison.offer.lacks_partner(at) && role != Role::kPackaging && role != Role::kMaterial &&
        role != Role::kMeasure)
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
