// The part of Comparison that tells a product from what is made for it.

#include <algorithm>

#include "common/domain/matching/comparison.h"

namespace pb::matching {
namespace {

// "Stand mixer" is a mixer, and in "5000 mAh battery" or "battery included" the battery is a feature.
bool describes_a_product(const Title& title, std::size_t noun) {
  const bool has_next = noun + 1 < title.own_tokens && title.tokens[noun + 1].gap != Gap::kPause;
  if (has_next && title.tokens.text(noun + 1).starts_with("inclu") && noun + 2 >= title.own_tokens) return true;
  if (title.role(noun) != Role::kAccessoryOrFeature) return false;
  if (has_next && (title.role(noun + 1) == Role::kProduct || title.role(noun + 1) == Role::kFood)) return true;
  bool product_named = false;
  for (std::size_t at = 0; at + 1 < noun; ++at) product_named = product_named || title.role(at) == Role::kProduct;
  return product_named && (title.tokens[noun - 1].has_digit || title.role(noun - 1) == Role::kMeasure);
}

// The first accessory noun that says what the thing is. Later parts of a title list features, so a noun there counts
// only if all before it was `expected`, as in "Orbit X2 - Stand".
template <typename Expected>
std::optional<std::size_t> accessory_noun(const Title& title, const Expected& expected) {
  std::size_t part = 0;
  bool named_before = false;
  bool named = false;
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (at > 0 && title.tokens[at].gap == Gap::kPause) {
      ++part;
      named_before = named;
    }
    if (title.is_accessory_noun(at) && title.clause(at) != Clause::kWith && !describes_a_product(title, at)) {
      const bool is_sure = title.role(at) == Role::kAccessory;
      const bool is_purpose = title.clause(at) == Clause::kFor && named;
      if (!is_purpose && (!named_before || (is_sure && part == 1))) return at;
    }
    named = named || (title.is_telling(at) && title.role(at) != Role::kColour && title.clause(at) != Clause::kFor &&
                      !expected(at));
  }
  return std::nullopt;
}

// Whether the offer has the query's main words only within such a clause.
bool shared_only_in(Clause clause, const Side& query, const Side& offer) {
  bool any = false;
  for (std::size_t at = 0; at < offer.title.own_tokens; ++at) {
    if (!offer.shares(at) || !offer.title.is_telling(at) || offer.title.role(at) == Role::kColour) continue;
    if (query.title.clause(offer.partner[at]) != Clause::kMain) continue;
    if (offer.title.clause(at) != clause) return false;
    any = true;
  }
  return any;
}

// "Orbit Wonder Grip for Orbit X2": the model asked for stands only after "for".
bool model_shared_only_after_for(const Side& query, const Side& offer) {
  bool any = false;
  for (std::size_t at = 0; at < query.title.own_tokens; ++at) {
    if (!query.title.is_model(at) || !query.shares(at) || query.title.clause(at) != Clause::kMain) continue;
    const std::size_t partner = query.partner[at];
    // In "shoes for men 42" and "mouse for laptops M220" the clause has ended, so the word before must agree too.
    if (offer.title.clause(partner) != Clause::kFor || at == 0 || !offer.shares(partner - 1)) return false;
    any = true;
  }
  return any;
}

// In "Salt and Vinegar Crisps" the "and" joins two words that both describe the last.
bool ends_a_pair_of_words(const Side& offer) {
  const Title& title = offer.title;
  std::optional<std::size_t> conjunction;
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (offer.shares(at) && title.is_telling(at)) return conjunction && at > *conjunction + 1;
    if (title.role(at) != Role::kWith) continue;
    if (title.key(at) != word_key("and")) return false;
    conjunction = at;
  }
  return false;
}

}  // namespace

bool names_accessory(const Title& title) {
  return accessory_noun(title, [](std::size_t) { return false; }).has_value();
}

bool Comparison::offer_is_accessory() const {
  for (std::size_t at = 0; at < query.title.own_tokens; ++at) {
    if (query.title.is_accessory_noun(at) && query.title.clause(at) == Clause::kMain &&
        !describes_a_product(query.title, at))
      return false;
  }
  // "Made for Baking Margarine 500 g" is margarine. A cover, though, may state the load of its washing machine.
  const bool is_same_goods =
      !query.title.has_role(Role::kProduct) && std::ranges::any_of(offer.title.measures, [&](const Measure& measure) {
        return measure.is_weight_or_volume() && offer.shares(measure.first);
      });
  if (!is_same_goods && (shared_only_in(Clause::kFor, query, offer) || model_shared_only_after_for(query, offer)))
    return true;
  const auto noun = accessory_noun(offer.title, [&](std::size_t at) { return offer.shares(at); });
  if (noun && is_same_goods && offer.title.meanings[*noun].may_be_packaging) return false;
  return noun && (!offer.shares(*noun) || query.title.clause(offer.partner[*noun]) == Clause::kWith);
}

bool Comparison::offer_is_substitute() const {
  constexpr std::size_t kOpeningTokens = 4;
  const Title& title = offer.title;
  if (query.title.has_role(Role::kFor) || query.title.has_role(Role::kRefurbished)) return false;
  for (std::size_t at = 0; at < std::min(title.own_tokens, kOpeningTokens) && !offer.shares(at); ++at) {
    if (title.meanings[at].sense == word_key("compatible")) return true;
  }
  const bool has_own_brand = brands_agree(query.title, title) == false && !query.title.tokens.spell(title.brand);
  return has_own_brand && !offer.shares(0) &&
         (title.has_role(Role::kRefurbished) || title.tokens.spell(query.title.brand));
}

bool Comparison::offer_only_mentions_it() const {
  if (shared_only_in(Clause::kWith, query, offer) && !ends_a_pair_of_words(offer)) return true;
  const auto noun = accessory_noun(query.title, [](std::size_t) { return false; });
  if (!noun || !query.shares(*noun) || offer.title.clause(query.partner[*noun]) != Clause::kWith) return false;
  return !names_accessory(offer.title);
}

}  // namespace pb::matching
