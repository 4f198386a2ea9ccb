#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pb::matching {

// What stands between a token and the one before it.
enum class Gap : std::uint8_t {
  // A hyphen, slash or dot within one word, or nothing, as between two Chinese characters.
  kJoined,
  kSpace,
  // A comma, bracket or dash, or the start of the text.
  kPause,
};

// A run of letters and digits, or one character of a script without spaces.
struct Token {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  Gap gap = Gap::kPause;
  bool has_digit = false;
  bool has_letter = false;
  bool unspaced = false;
  bool follows_colon = false;

  bool is_number() const { return has_digit && !has_letter; }
};

// Folded text, cut into tokens that lie end to end in one string. So "WH-1000 XM5" and "wh1000xm5" have equal
// characters and differ only in where tokens end. A decimal point stays, as does the space between two numbers.
class Tokens {
 public:
  void append(std::string_view text);

  std::size_t size() const { return tokens_.size(); }
  const Token& operator[](std::size_t index) const { return tokens_[index]; }
  std::string_view characters() const { return characters_; }
  std::string_view text(std::size_t index) const { return text(index, index); }
  std::string_view text(std::size_t first, std::size_t last) const {
    return characters().substr(tokens_[first].begin, tokens_[last].end - tokens_[first].begin);
  }
  // The last token of the word that goes on from `first`.
  std::size_t word_end(std::size_t first) const;
  // Whether some run of whole tokens spells `spelling`.
  bool spell(std::string_view spelling) const;

 private:
  friend class Tokenizer;
  std::string characters_;
  std::vector<Token> tokens_;
};

// A part number or brand without case, spaces and punctuation, except for decimal points.
std::string compact(std::string_view text);

}  // namespace pb::matching
