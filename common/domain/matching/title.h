#pragma once

#include "common/domain/matching/lexicon.h"
#include "common/domain/offer/offer.h"

namespace pb::matching {

// The part of a title that a token lies in.
enum class Clause : std::uint8_t {
  kMain,
  // "… with carrying case"
  kWith,
  // "… for Orbit X2"
  kFor,
  // The brand and part number, which are read as if they followed the title.
  kAppended,
};

struct Meaning {
  Role role = Role::kNone;
  Clause clause = Clause::kMain;
  // Equal for synonyms, and 0 for a word without any.
  WordKey sense = 0;
  // It is a later word of a listed phrase.
  bool continues_phrase = false;
  bool may_be_packaging = false;
};

// "2 TB", "500g"
struct Measure {
  std::uint64_t dimension = 0;
  double value = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  // The size of the unit that it was written in.
  double factor = 1;

  // Amounts that are taken as equal differ by less than this factor.
  static constexpr double kSpreadMax = 1.05;
  // A pound and 454 g agree, as do 15 and 15.6 inches; 49 and 50 inches do not.
  bool same_amount(const Measure& other) const;
  bool is_weight_or_volume() const { return dimension == Lexicon::kWeight || dimension == Lexicon::kVolume; }
};

// Tokens that look like a part number: "WH-1000XM5", "85781".
struct Code {
  std::size_t first = 0;
  std::size_t last = 0;
};

// A query or an offer's title, read for what it says about the product.
struct Title {
  Title(const Lexicon& lexicon, std::string_view text, std::string_view brand_name = {},
        std::string_view part_number = {});

  // Without the appended ones.
  std::size_t own_tokens = 0;
  Tokens tokens;
  // One for each token.
  std::vector<Meaning> meanings;
  std::vector<Measure> measures;
  std::vector<Code> codes;
  // Without a legal form such as "Ltd".
  std::string brand;
  // Empty for a brand of one word.
  std::string brand_initials;
  std::string mpn;
  std::optional<std::int64_t> pack;
  std::optional<Condition> condition;
  // Its script or its words are of a language that names the kind of thing first.
  bool noun_leads = false;

  Role role(std::size_t token) const { return meanings[token].role; }
  Clause clause(std::size_t token) const { return meanings[token].clause; }
  // Whether the token helps to say which product it is, unlike "the", "with" or "refurbished".
  bool is_telling(std::size_t token) const;
  // A token with a digit that is no measure or standard: "X2", "15".
  bool is_model(std::size_t token) const { return tokens[token].has_digit && role(token) == Role::kNone; }
  bool is_accessory_noun(std::size_t token) const { return role(token) <= Role::kAccessoryOrFeature; }
  std::string_view text(const Code& code) const { return tokens.text(code.first, code.last); }
  WordKey key(std::size_t token) const {
    return meanings[token].sense != 0 ? meanings[token].sense : word_key(tokens.text(token));
  }
  // Whether the token goes on from the one before it, with no comma, dash or bracket between them.
  bool continues_at(std::size_t token) const { return token < own_tokens && tokens[token].gap != Gap::kPause; }
  // A word that may say what the thing is, unlike a number, colour, size, material or packaging.
  bool may_name_a_kind(std::size_t token) const;
  // The last such word before the first comma or clause: "tuna" in "Skipjack Tuna Tin in Brine, 145 g".
  std::optional<std::size_t> last_word_of_name() const;
  // Whether the name of the thing, if it has begun, ends before this token.
  bool ends_name(std::size_t token) const;
  bool has_role(Role role) const;
  // Two characters of a script without spaces count as one word.
  std::size_t word_count() const;
};

// Nothing if either states no brand. "Orbit" agrees with "Orbit Audio Inc.", and so does "OA".
std::optional<bool> brands_agree(const Title& a, const Title& b);

// A condition in the title counts, unless the offer states a worse one.
Condition condition_of(const Offer& offer, const Title& title);

}  // namespace pb::matching
