#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "common/domain/measure/words.h"

namespace pb::measure {

// A number with its separators ("1,5"), a run of letters, or one other sign.
struct Token {
  enum class Kind : std::uint8_t { kNone, kNumber, kWord, kSign };

  std::string_view text;
  Word word;
  Kind kind = Kind::kNone;
  // No space stands before it.
  bool joined = false;

  bool is_number() const { return kind == Kind::kNumber; }
  bool is_word() const { return kind == Kind::kWord; }
  bool is(char sign) const { return kind == Kind::kSign && text.front() == sign; }
  bool has(Tag tag) const { return word.tags.has(tag); }
};

// A title cut into tokens, without allocating. It points into the text, which must outlive it.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  // Zero for a text with too many tokens, since the part left unread could change the meaning.
  int size() const { return size_; }
  // Outside the text, a token of kind kNone.
  const Token& operator[](int at) const { return at >= 0 && at < size_ ? slots_[index(at)].token : kNoToken; }
  // Whether any word has the tag.
  bool mention(Tag tag) const { return tags_.has(tag); }

 private:
  static constexpr int kTokensMax = 96;
  static constexpr Token kNoToken{{}, {{}, nullptr}, Token::Kind::kNone, false};
  static std::size_t index(int at) { return static_cast<std::size_t>(at); }

  // Unused slots stay uninitialised, because clearing them all would take as long as reading a title.
  union Slot {
    Slot() {}  // NOLINT(modernize-use-equals-default)
    Token token;
  };

  std::array<Slot, kTokensMax> slots_;
  int size_ = 0;
  Tags tags_;
};

}  // namespace pb::measure
