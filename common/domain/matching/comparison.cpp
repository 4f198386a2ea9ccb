#include "common/domain/matching/comparison.h"

#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

bool is_plural_of(std::string_view plural, std::string_view singular) {
  if (singular.size() < 3 || plural.size() <= singular.size()) return false;
  if (singular.ends_with('y') && plural.ends_with("ies"))
    return plural.substr(0, plural.size() - 3) == singular.substr(0, singular.size() - 1);
  return plural.starts_with(singular) && is_one_of(plural.substr(singular.size()), {"s", "es"});
}

// "xm5" and "xm4" both give "xm#".
std::string shape_of(std::string_view token) {
  std::string shape;
  for (const char c : token) {
    if (!is_digit(c) && c != '.') {
      shape += c;
    } else if (!shape.ends_with('#')) {
      shape += '#';
    }
  }
  return shape;
}

bool continues_at(const Title& title, std::size_t token) {
  return token < title.own_tokens && title.tokens[token].gap != Gap::kPause;
}

// Whether one side goes on from a shared name with a word such as "Pro" that the other side lacks.
bool adds_variant(const Side& side, const Side& other) {
  const Title& title = side.title;
  for (std::size_t at = 1; at < title.own_tokens; ++at) {
    if (title.role(at) != Role::kVariant || side.shares(at) || !side.shares(at - 1)) continue;
    // In "FE-360" it starts a model's name.
    if (title.tokens.word_end(at) > at && title.tokens[at].gap != Gap::kJoined && title.is_model(at + 1)) continue;
    const Role before = title.role(at - 1);
    const bool follows_model = title.is_model(at - 1) || before == Role::kVariant;
    const bool follows_name = before == Role::kNone && continues_at(title, at) && other.title.own_tokens > 1;
    if ((follows_model || follows_name) && side.partner[at - 1] < other.title.own_tokens) return true;
  }
  return false;
}

}  // namespace

Comparison::Comparison(const Title& asked, const Title& offered)
    : query{asked, std::vector(asked.tokens.size(), Side::kAbsent)},
      offer{offered, std::vector(offered.tokens.size(), Side::kAbsent)} {
  const std::string_view left = asked.tokens.characters();
  const std::string_view right = offered.tokens.characters();
  for (std::size_t q = 0; q < asked.tokens.size(); ++q) {
    const Meaning& meaning = asked.meanings[q];
    const bool has_synonyms = meaning.role == Role::kColour || meaning.role == Role::kSize;
    for (std::size_t o = 0; o < offered.tokens.size(); ++o) {
      if (has_synonyms && offered.meanings[o].sense == meaning.sense) link(q, o);
      if (left[asked.tokens[q].begin] == right[offered.tokens[o].begin]) link_spellings(q, o);
    }
  }
  link_measures();
}

void Comparison::link(std::size_t query_token, std::size_t offer_token) {
  query.partner[query_token] = std::min(query.partner[query_token], offer_token);
  offer.partner[offer_token] = std::min(offer.partner[offer_token], query_token);
}

void Comparison::link_spellings(std::size_t query_token, std::size_t offer_token) {
  const Tokens& left = query.title.tokens;
  const Tokens& right = offer.title.tokens;
  // Lengthens the shorter side until both spell the same, or differ.
  for (std::size_t q = query_token, o = offer_token; q < left.size() && o < right.size();) {
    const std::string_view a = left.text(query_token, q);
    const std::string_view b = right.text(offer_token, o);
    if (a == b) {
      // One character of Chinese says little, so a neighbour must agree too.
      const bool has_neighbour = (q + 1 < left.size() && left[q + 1].unspaced && left[q + 1].gap == Gap::kJoined) ||
                                 (q > 0 && left[q - 1].unspaced && left[q].gap == Gap::kJoined);
      const bool neighbour_agrees =
          (q + 1 < left.size() && o + 1 < right.size() && left.text(q + 1) == right.text(o + 1)) ||
          (q > 0 && o > 0 && left.text(q - 1) == right.text(o - 1));
      if (left[q].unspaced && has_neighbour && !neighbour_agrees) return;
      // The 2 of "2 TB" is not that of "2 kg" or "2 pack".
      const Role role = offer.title.role(o);
      const bool counts_something_else = role == Role::kPack || (role == Role::kMeasure && query.title.role(q) == role);
      if (left[q].is_number() && q == query_token && counts_something_else) return;
      for (std::size_t at = query_token; at <= q; ++at) link(at, offer_token);
      for (std::size_t at = offer_token; at <= o; ++at) link(query_token, at);
      return;
    }
    if (!left[q].has_digit && (is_plural_of(a, b) || is_plural_of(b, a)) && q == query_token && o == offer_token)
      link(q, o);
    if (!a.starts_with(b) && !b.starts_with(a)) return;
    ++(a.size() < b.size() ? q : o);
  }
}

void Comparison::link_measures() {
  for (const Measure& asked : query.title.measures) {
    for (const Measure& offered : offer.title.measures) {
      if (!asked.same_amount(offered)) continue;
      for (std::size_t at = asked.first; at <= asked.last; ++at) link(at, offered.first);
      for (std::size_t at = offered.first; at <= offered.last; ++at) link(asked.first, at);
    }
  }
}

bool Comparison::offer_has_every_word() const {
  for (std::size_t at = 0; at < query.title.own_tokens; ++at) {
    if (query.lacks_partner(at)) return false;
  }
  return !shares_nothing();
}

bool Comparison::shares_nothing() const {
  const bool any_telling = query.title.word_count() > 0;
  for (std::size_t at = 0; at < query.title.own_tokens; ++at) {
    if (query.shares(at) && (!any_telling || query.title.is_telling(at))) return false;
  }
  return true;
}

bool Comparison::measures_conflict() const {
  for (const Measure& asked : query.title.measures) {
    for (const Measure& offered : offer.title.measures) {
      if (asked.dimension == offered.dimension && !query.shares(asked.first) && !offer.shares(offered.first))
        return true;
    }
  }
  return false;
}

bool Comparison::models_conflict() const {
  const Title& asked = query.title;
  const Title& offered = offer.title;
  for (std::size_t q = 0; q < asked.own_tokens; ++q) {
    if (!asked.is_model(q)) continue;
    // A number that is shared only as part of a measure, as in "Pixel 7 8 GB", is not shared.
    if (query.shares(q) && offered.role(query.partner[q]) != Role::kMeasure) continue;
    for (std::size_t o = 0; o < offered.own_tokens; ++o) {
      if (!offered.is_model(o) || offer.shares(o)) continue;
      const bool follow_same_word = q > 0 && o > 0 && asked.is_telling(q - 1) && continues_at(asked, q) &&
                                    continues_at(offered, o) && asked.tokens.text(q - 1) == offered.tokens.text(o - 1);
      const std::string_view a = asked.tokens.text(q);
      const std::string_view b = offered.tokens.text(o);
      const bool same_shape = shape_of(a) == shape_of(b);
      if (same_shape && (follow_same_word || asked.tokens[q].has_letter)) return true;
      // "X2" against "X2S". Longer part numbers gain letters for a market or a colour.
      if (follow_same_word && std::min(a.size(), b.size()) < 4 && (a.starts_with(b) || b.starts_with(a))) return true;
    }
  }
  return false;
}

bool Comparison::variants_conflict() const { return adds_variant(offer, query) || adds_variant(query, offer); }

bool Comparison::choices_conflict(Role role) const {
  const auto names_only_others = [&](const Side& side) {
    bool names_any = false;
    for (std::size_t at = 0; at < side.title.own_tokens; ++at) {
      if (side.title.role(at) != role) continue;
      if (side.shares(at)) return false;
      names_any = true;
    }
    return names_any;
  };
  return names_only_others(query) && names_only_others(offer);
}

}  // namespace pb::matching
