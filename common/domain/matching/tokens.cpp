#include "common/domain/matching/tokens.h"

#include <utility>

#include "common/domain/matching/spelling.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::matching {

class Tokenizer {
 public:
  Tokenizer(Tokens& out, std::string_view text) : out_(out), text_(fold(text)) {
    out_.characters_.reserve(out_.characters_.size() + text_.size());
    out_.tokens_.reserve(out_.tokens_.size() + (text_.size() / 4) + 4);
  }

  void run() {
    while (at_ < text_.size()) {
      if (!is_ascii(text_[at_])) {
        read_wide_character();
      } else if (is_alphanumeric(text_[at_])) {
        read_alphanumeric(text_[at_]);
      } else {
        read_punctuation(text_[at_]);
        ++at_;
      }
    }
  }

 private:
  char peek(std::size_t ahead) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : ' '; }
  bool after_digit() const { return open_ && is_digit(out_.characters_.back()); }
  bool after_number() const { return open_ && out_.tokens_.back().is_number(); }

  // "w/ case", but not "60 W / 120 V".
  bool abbreviates_with() const {
    const bool follows_word =
        !open_ && gap_ != Gap::kJoined && (out_.tokens_.empty() || !out_.tokens_.back().is_number());
    return follows_word && (peek(1) == '/' || (peek(1) == ' ' && peek(2) == '/'));
  }

  // At a comma: "1,500 W" has thousands, but "0,750 l" and "1,250 kg" have decimals.
  bool groups_thousands() const {
    if (!is_digit(peek(2)) || !is_digit(peek(3)) || is_digit(peek(4))) return false;
    const std::string_view rest = trim(std::string_view(text_).substr(at_ + 4));
    const std::string_view unit = rest.substr(0, std::ranges::find_if_not(rest, is_letter) - rest.begin());
    return out_.text(out_.size() - 1) != "0" && !is_one_of(unit, {"l", "kg"});
  }

  // An apostrophe, or the quotation mark with which Hebrew shortens a word.
  bool is_within_word(char c) const {
    if (!open_ || after_digit()) return false;
    return c == '\'' || c == '`' || (c == '"' && !is_ascii(out_.characters_.back()));
  }

  Token& add(std::string_view characters) {
    std::string& all = out_.characters_;
    if (!open_) {
      if (gap_ != Gap::kJoined && !all.empty() && is_digit(all.back()) && is_digit(characters.front())) all += ' ';
      out_.tokens_.push_back({.begin = static_cast<std::uint32_t>(all.size()),
                              .gap = gap_,
                              .follows_colon = std::exchange(after_colon_, false)});
      gap_ = Gap::kJoined;
      open_ = true;
    }
    all += characters;
    out_.tokens_.back().end = static_cast<std::uint32_t>(all.size());
    return out_.tokens_.back();
  }

  void close(Gap gap) {
    open_ = false;
    gap_ = std::max(gap_, gap);
  }

  void add_word(std::string_view word, Gap gap) {
    close(gap);
    add(word).has_letter = true;
    close(gap);
  }

  void read_alphanumeric(char c) {
    if (c == 'w' && abbreviates_with()) {
      add_word("with", Gap::kSpace);
      ++at_;
      return;
    }
    if (c == 'x' && after_number() && is_digit(peek(1))) {
      add_word("x", Gap::kJoined);
      ++at_;
      return;
    }
    std::size_t length = 1;
    while (is_digit(c) ? is_digit(peek(length)) : is_letter(peek(length))) ++length;
    Token& token = add(std::string_view(text_).substr(at_, length));
    (is_digit(c) ? token.has_digit : token.has_letter) = true;
    at_ += length;
  }

  void read_wide_character() {
    const char32_t character = usual_letter(next_character(text_, at_));
    if (character == 0) return;
    std::string bytes;
    append_character(bytes, character);
    if (is_unspaced(character)) {
      add_word(bytes, Gap::kJoined);
      out_.tokens_.back().unspaced = true;
    } else if (is_word_character(character)) {
      add(bytes).has_letter = true;
    } else {
      close(Gap::kPause);
    }
  }

  void read_punctuation(char c) {
    if ((c == '.' || c == ',') && after_digit() && is_digit(peek(1))) {
      if (c == '.' || !groups_thousands()) add(".");
    } else if (c == '*' && after_digit() && is_digit(peek(1))) {
      add_word("x", Gap::kJoined);
    } else if (c == '%' && after_number()) {
      add_word("percent", Gap::kSpace);
    } else if (after_number() && (c == '"' || (c == '\'' && peek(1) == '\''))) {
      add_word("inch", Gap::kSpace);
    } else if (is_within_word(c)) {
      return;
    } else if (c == '+' && open_ && !is_alphanumeric(peek(1))) {
      add_word("plus", Gap::kSpace);
    } else if (c == '+' || c == '&') {
      add_word("and", Gap::kSpace);
    } else if (contains("-/._", {&c, 1}) && open_) {
      close(Gap::kJoined);
    } else {
      after_colon_ = after_colon_ || c == ':';
      close(contains("-,;:|()[]", {&c, 1}) ? Gap::kPause : Gap::kSpace);
    }
  }

  Tokens& out_;
  const std::string text_;
  std::size_t at_ = 0;
  Gap gap_ = Gap::kPause;
  bool open_ = false;
  bool after_colon_ = false;
};

void Tokens::append(std::string_view text) {
  if (!text.empty()) Tokenizer(*this, text).run();
}

std::size_t Tokens::word_end(std::size_t first) const {
  std::size_t last = first;
  while (last + 1 < size() && tokens_[last + 1].gap == Gap::kJoined && !tokens_[last].unspaced &&
         !tokens_[last + 1].unspaced) {
    ++last;
  }
  return last;
}

bool Tokens::spell(std::string_view spelling) const {
  for (std::size_t at = characters_.find(spelling); at != std::string::npos; at = characters_.find(spelling, at + 1)) {
    if (std::ranges::binary_search(tokens_, at, {}, [](const Token& token) -> std::size_t { return token.begin; }) &&
        std::ranges::binary_search(tokens_, at + spelling.size(), {},
                                   [](const Token& token) -> std::size_t { return token.end; })) {
      return true;
    }
  }
  return false;
}

std::string compact(std::string_view text) {
  Tokens tokens;
  tokens.append(text);
  return replace_all(tokens.characters(), " ", "");
}

}  // namespace pb::matching
