#include "common/domain/matching/comparison.h"

#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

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

// Whether one side goes on from a shared name with a word such as "Pro" that the other side lacks.
bool adds_variant(const Side& side, const Side& other) {
  const Title& title = side.title;
  for (std::size_t at = 1; at < title.own_tokens; ++at) {
    if (title.role(at) != Role::kVariant || side.shares(at) || !side.shares(at - 1)) continue;
    // In "FE-360" it starts a model's name.
    if (title.tokens.word_end(at) > at && title.tokens[at].gap != Gap::kJoined && title.is_model(at + 1)) continue;
    const Role before = title.role(at - 1);
    const bool follows_model = title.is_model(at - 1) || before == Role::kVariant;
    const bool follows_name = before == Role::kNone && title.continues_at(at) && other.title.own_tokens > 1;
    if ((follows_model || follows_name) && side.partner[at - 1] < other.title.own_tokens) return true;
  }
  return false;
}

// Whether one side is "without" what the other is "with".
bool denies(const Side& side, const Side& other) {
  constexpr std::size_t kReach = 2;
  const auto follows = [&](const Title& title, std::size_t token, std::string_view word) {
    for (std::size_t back = 1; back <= std::min(token, kReach); ++back) {
      if (title.role(token - back) == Role::kWith) return title.meanings[token - back].sense == word_key(word);
    }
    return false;
  };
  for (std::size_t at = 1; at < side.title.own_tokens; ++at) {
    if (!side.shares(at) || !side.title.is_telling(at)) continue;
    if (follows(side.title, at, "without") && follows(other.title, side.partner[at], "with")) return true;
  }
  return false;
}

// Where the other title has a measure's number without a unit: "Mayonnaise 420" for "420 g". A small number is more
// likely a model's.
std::optional<std::size_t> bare_number(const Side& side, const Measure& measure, const Side& other) {
  constexpr double kAmountMin = 20;
  if (side.shares(measure.last) || measure.value < kAmountMin * measure.factor) return std::nullopt;
  if (std::ranges::find(other.title.measures, measure.dimension, &Measure::dimension) != other.title.measures.end())
    return std::nullopt;
  const std::string_view text = side.title.tokens.text(measure.first);
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  for (std::size_t at = 0; at < other.title.own_tokens; ++at) {
    const bool stands_alone = other.title.tokens[at].gap != Gap::kJoined && other.title.tokens.word_end(at) == at;
    if (other.title.is_model(at) && stands_alone && other.title.tokens.text(at) == number) return at;
  }
  return std::nullopt;
}

// Whether one side goes on from a shared name to a word such as "Upgrade" that the other side lacks.
bool adds_edition(const Side& side) {
  bool named = false;
  for (std::size_t at = 0; at < side.title.own_tokens; ++at) {
    const bool is_edition = side.title.role(at) == Role::kEdition && side.title.clause(at) != Clause::kWith;
    // "Upgrade to …", "Study Guide for …"
    const bool leads_to_name = side.title.continues_at(at + 1) &&
                               (side.title.role(at + 1) == Role::kFor || side.title.tokens.text(at + 1) == "to");
    if ((named || leads_to_name) && is_edition && !side.shares(at)) return true;
    named = named || (side.shares(at) && side.title.is_telling(at));
  }
  return false;
}

}  // namespace

bool Side::shares_every_word() const {
  for (std::size_t at = 0; at < title.own_tokens; ++at) {
    if (lacks_partner(at)) return false;
  }
  return true;
}

bool Side::shares_a_measure() const {
  return std::ranges::any_of(title.measures, [&](const Measure& measure) { return shares(measure.first); });
}

Comparison::Comparison(const Title& asked, const Title& offered)
    : query{asked, std::vector(asked.tokens.size(), Side::kAbsent)},
      offer{offered, std::vector(offered.tokens.size(), Side::kAbsent)} {
  const std::string_view left = asked.tokens.characters();
  const std::string_view right = offered.tokens.characters();
  for (std::size_t q = 0; q < asked.tokens.size(); ++q) {
    const WordKey sense = asked.meanings[q].sense;
    for (std::size_t o = 0; o < offered.tokens.size(); ++o) {
      if (sense != 0 && offered.meanings[o].sense == sense) link(q, o);
      if (left[asked.tokens[q].begin] == right[offered.tokens[o].begin]) link_spellings(q, o);
    }
  }
  link_measures();
}

void Comparison::link(std::size_t query_token, std::size_t offer_token) {
  query.partner[query_token] = std::min(query.partner[query_token], offer_token);
  offer.partner[offer_token] = std::min(offer.partner[offer_token], query_token);
}

void Comparison::link_runs(std::size_t query_first, std::size_t query_last, std::size_t offer_first,
                           std::size_t offer_last) {
  for (std::size_t at = query_first; at <= query_last; ++at) link(at, offer_first);
  for (std::size_t at = offer_first; at <= offer_last; ++at) link(query_first, at);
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
      link_runs(query_token, q, offer_token, o);
      return;
    }
    if (!left[q].has_digit && !right[o].has_digit && differ_in_number(a, b)) link_runs(query_token, q, offer_token, o);
    if (!a.starts_with(b) && !b.starts_with(a)) return;
    ++(a.size() < b.size() ? q : o);
  }
}

void Comparison::link_measures() {
  for (const Measure& asked : query.title.measures) {
    for (const Measure& offered : offer.title.measures) {
      if (asked.same_amount(offered)) link_runs(asked.first, asked.last, offered.first, offered.last);
    }
  }
  for (const Measure& asked : query.title.measures) {
    if (const auto bare = bare_number(query, asked, offer)) link_runs(asked.first, asked.last, *bare, *bare);
  }
}

bool Comparison::correct(std::span<const std::size_t> misspelt) {
  constexpr std::size_t kLettersMin = 5;
  bool corrected = false;
  for (const std::size_t q : misspelt) {
    const std::string_view typed = query.title.tokens.text(q);
    for (std::size_t o = 0; o < offer.title.tokens.size() && !query.shares(q); ++o) {
      const std::string_view word = offer.title.tokens.text(o);
      if (offer.shares(o) || offer.title.tokens[o].has_digit || !one_edit_apart(typed, word)) continue;
      // Most short words are one edit away from several others.
      const bool is_listed_noun = is_noun(offer.title.role(o)) && misspelt.size() < query.title.word_count();
      if (character_count(word) < kLettersMin - (is_listed_noun ? 1 : 0)) continue;
      link(q, o);
      corrected = true;
    }
  }
  return corrected;
}

bool Comparison::offer_has_every_word() const {
  for (std::size_t at = 0; at < query.title.own_tokens; ++at) {
    if (query.lacks_partner(at) && query.title.role(at) != Role::kDefault) return false;
  }
  return !shares_nothing();
}

bool Comparison::offer_lacks_only_size() const {
  bool shares_a_word = false;
  for (std::size_t at = 0; at < query.title.own_tokens; ++at) {
    if (!query.title.is_telling(at) || query.title.role(at) == Role::kMeasure) continue;
    if (!query.shares(at)) return false;
    shares_a_word = true;
  }
  return shares_a_word;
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
      const bool follow_same_word = q > 0 && o > 0 && asked.is_telling(q - 1) && asked.continues_at(q) &&
                                    offered.continues_at(o) && asked.tokens.text(q - 1) == offered.tokens.text(o - 1);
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

bool Comparison::variants_conflict() const {
  return adds_variant(offer, query) || adds_variant(query, offer) || denies(offer, query) || denies(query, offer);
}

bool Comparison::editions_conflict() const { return adds_edition(offer) || adds_edition(query); }

bool Comparison::offer_lists_smaller_sizes(bool has_from_price) const {
  const std::vector<Measure>& measures = offer.title.measures;
  for (auto asked = measures.begin(); asked != measures.end(); ++asked) {
    if (!offer.shares(asked->first)) continue;
    const auto is_smaller = [&](const Measure& other) {
      return other.dimension == asked->dimension && other.value < asked->value && !offer.shares(other.first);
    };
    if (std::ranges::none_of(measures, is_smaller)) continue;
    // Two sizes may be a phone's memory and storage, but three in a row are a choice.
    const auto is_listed = [&](const Measure& other) {
      return other.dimension == asked->dimension && other.value * 16 > asked->value &&
             std::max(other.first, asked->first) - std::min(other.first, asked->first) <= 4;
    };
    const bool may_be_a_choice = asked->dimension == Lexicon::kBytes || asked->is_weight_or_volume();
    if (has_from_price || (may_be_a_choice && std::ranges::count_if(measures, is_listed) >= 3)) return true;
  }
  return false;
}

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
