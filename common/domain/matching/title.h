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
  std::uint32_t sense = 0;
};

// "2 TB", "500g"
struct Measure {
  std::uint64_t dimension = 0;
  double value = 0;
  std::size_t first = 0;
  std::size_t last = 0;

  bool same_amount(const Measure& other) const;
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
  std::string brand;
  std::string mpn;
  std::optional<std::int64_t> pack;
  std::optional<Condition> condition;

  Role role(std::size_t token) const { return meanings[token].role; }
  Clause clause(std::size_t token) const { return meanings[token].clause; }
  // Whether the token helps to say which product it is, unlike "the", "with" or "refurbished".
  bool is_telling(std::size_t token) const;
  // A token with a digit that is no measure or standard: "X2", "15".
  bool is_model(std::size_t token) const { return tokens[token].has_digit && role(token) == Role::kNone; }
  bool is_accessory_noun(std::size_t token) const { return role(token) <= Role::kAccessoryOrFeature; }
  std::string_view text(const Code& code) const { return tokens.text(code.first, code.last); }
  // Two characters of a script without spaces count as one word.
  std::size_t word_count() const;
};

}  // namespace pb::matching
