#include "common/domain/matching/title.h"

#include <charconv>
#include <cmath>

#include "common/infra/base/text.h"

namespace pb::matching {
namespace {

constexpr std::int64_t kPackMax = 1000;

// "500g" as "500" and "g".
std::pair<std::string_view, std::string_view> split_number(std::string_view token) {
  const std::size_t digits = std::min(token.find_first_not_of("0123456789."), token.size());
  return {token.substr(0, digits), token.substr(digits)};
}

class TitleReader {
 public:
  TitleReader(const Lexicon& lexicon, Title& title) : lexicon_(lexicon), title_(title), tokens_(title.tokens) {}

  void read() {
    title_.meanings.resize(tokens_.size());
    for (std::size_t at = 0; at < title_.own_tokens;) at = read_phrase(at);
    read_packs();
    read_clauses();
    for (std::size_t first = 0; first < title_.own_tokens; first = tokens_.word_end(first) + 1) read_code(first);
  }

 private:
  void mark(std::size_t first, std::size_t last, Role role, std::uint32_t sense = 0) {
    for (std::size_t at = first; at <= last; ++at) title_.meanings[at] = {.role = role, .sense = sense};
  }
  bool follows(std::size_t token) const { return token < title_.own_tokens && tokens_[token].gap != Gap::kPause; }

  // Returns the next token to read.
  std::size_t read_phrase(std::size_t at) {
    const Lexicon::Phrase phrase = lexicon_.phrase_at(tokens_, at);
    if (phrase.role == Role::kNone && read_measure(at)) return title_.measures.back().last + 1;
    mark(at, at + phrase.tokens - 1, phrase.role == Role::kPlain ? Role::kNone : phrase.role, phrase.sense);
    if (phrase.role == Role::kTwinPack) set_pack("2", at, at + phrase.tokens - 1);
    if (phrase.role == Role::kRefurbished) title_.condition = Condition::kRefurbished;
    if (phrase.role == Role::kUsed && !title_.condition) title_.condition = Condition::kUsed;
    return at + phrase.tokens;
  }

  // In "KX-200M" the number belongs to a part number.
  bool continues_a_code(std::size_t at) const {
    return tokens_[at].gap == Gap::kJoined && !tokens_[at - 1].unspaced && !tokens_[at - 1].is_number() &&
           title_.role(at - 1) == Role::kNone && tokens_.text(at - 1) != "x";
  }

  bool read_measure(std::size_t at) {
    const auto [number, suffix] = split_number(tokens_.text(at));
    if (number.empty() || number.starts_with("00") || continues_a_code(at)) return false;
    std::size_t last = at;
    const Lexicon::Unit* unit = suffix.empty() ? nullptr : lexicon_.unit(suffix);
    if (suffix.empty() && follows(at + 1)) {
      if (tokens_[at + 1].unspaced && follows(at + 2)) unit = lexicon_.unit(tokens_.text(at + 1, at + 2));
      last = unit == nullptr ? at + 1 : at + 2;
      if (unit == nullptr) unit = lexicon_.unit(tokens_.text(last));
      // "4 in 1" and "15 in black" give no size.
      const bool is_preposition =
          tokens_.text(last) == "in" && follows(last + 1) &&
          (tokens_[last + 1].has_digit || lexicon_.role_of(tokens_.text(last + 1)) == Role::kColour);
      if (is_preposition) return false;
    }
    if (unit == nullptr) return false;
    double value = 0;
    std::from_chars(number.begin(), number.end(), value);
    title_.measures.push_back({unit->dimension, value * unit->factor, at, last});
    mark(at, last, Role::kMeasure);
    return true;
  }

  bool set_pack(std::string_view number, std::size_t first, std::size_t last) {
    const std::int64_t count = parse_integer(number).value_or(0);
    if (count < 1 || count > kPackMax || title_.pack) return false;
    title_.pack = count;
    mark(first, last, Role::kPack);
    return true;
  }

  void read_packs() {
    for (std::size_t at = 0; at < title_.own_tokens; ++at) {
      if (!title_.is_model(at)) continue;
      const auto [number, suffix] = split_number(tokens_.text(at));
      // "100-199 Pack" is a range.
      if (number.empty() || (tokens_[at].gap == Gap::kJoined && tokens_[at - 1].has_digit)) continue;
      const std::string_view next = follows(at + 1) ? tokens_.text(at + 1) : std::string_view{};
      if (suffix.empty() ? is_pack_count(at) : lexicon_.role_of(suffix) == Role::kPack) {
        set_pack(number, at, at);
      } else if (!suffix.empty() && !next.empty() && lexicon_.role_of(cat(suffix, next)) == Role::kPack) {
        set_pack(number, at, at + 1);
      } else if (const std::size_t times = suffix.empty() ? at + 1 : at; (suffix.empty() ? next : suffix) == "x") {
        if (is_contents(times + 1)) set_pack(number, at, times);
      }
    }
  }

  // "4 pack", "pack of 4"
  bool is_pack_count(std::size_t at) const {
    if (follows(at + 1) && title_.role(at + 1) == Role::kPack) return true;
    return at > 1 && follows(at) && title_.role(at - 1) == Role::kPack && title_.role(at - 2) == Role::kPack;
  }

  // "3 x 500 g" is a multipack, but "30 x 40 cm" is one size.
  bool is_contents(std::size_t token) const {
    const auto measure = std::ranges::find(title_.measures, token, &Measure::first);
    if (measure == title_.measures.end()) return false;
    return std::ranges::any_of(std::array{"g", "ml", "oz", "count"},
                               [&](const char* name) { return lexicon_.unit(name)->dimension == measure->dimension; });
  }

  void read_clauses() {
    Clause clause = Clause::kMain;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at].gap == Gap::kPause && clause == Clause::kWith) clause = Clause::kMain;
      if (title_.role(at) == Role::kFor) clause = Clause::kFor;
      // "Black & Decker case" has no "with" clause, so two words must have named the thing first.
      if (title_.role(at) == Role::kWith && clause == Clause::kMain && at > 1) clause = Clause::kWith;
      title_.meanings[at].clause = at < title_.own_tokens ? clause : Clause::kAppended;
    }
  }

  void read_code(std::size_t first) {
    const std::size_t last = tokens_.word_end(first);
    while (first < last && title_.role(first) == Role::kFiller && tokens_.text(first).size() > 2) ++first;
    bool has_model = false;
    for (std::size_t at = first; at <= last; ++at) has_model = has_model || title_.is_model(at);
    // "60-sheet" and "4-way" count something.
    const bool counts = last == first + 1 && tokens_[first].is_number() && tokens_.text(first).size() < 5 &&
                        !tokens_[last].has_digit && tokens_.text(last).size() > 2;
    const std::string_view text = tokens_.text(first, last);
    const std::size_t shortest = std::ranges::any_of(text, is_letter) ? 4 : 5;
    if (has_model && !counts && text.size() >= shortest) title_.codes.push_back({first, last});
  }

  const Lexicon& lexicon_;
  Title& title_;
  const Tokens& tokens_;
};

}  // namespace

bool Measure::same_amount(const Measure& other) const {
  // Wide enough for 1024 against 1000, and 13 against 13.3.
  constexpr double kTolerance = 0.024;
  return dimension == other.dimension && std::abs(value - other.value) <= kTolerance * std::max(value, other.value);
}

Title::Title(const Lexicon& lexicon, std::string_view text, std::string_view brand_name, std::string_view part_number) {
  tokens.append(text);
  own_tokens = tokens.size();
  const auto append = [&](std::string_view field) {
    const std::size_t start = tokens.characters().size();
    tokens.append(field);
    return replace_all(tokens.characters().substr(start), " ", "");
  };
  brand = append(brand_name);
  mpn = append(part_number);
  TitleReader(lexicon, *this).read();
}

bool Title::is_telling(std::size_t token) const {
  switch (role(token)) {
    case Role::kFor:
    case Role::kWith:
    case Role::kPack:
    case Role::kUsed:
    case Role::kRefurbished:
      return false;
    // The letter in "vitamin A" is no article.
    case Role::kFiller:
      return token > 0 && token + 1 == own_tokens && tokens.text(token).size() == 1;
    default:
      return token < own_tokens;
  }
}

std::size_t Title::word_count() const {
  std::size_t halves = 0;
  for (std::size_t first = 0; first < own_tokens; first = tokens.word_end(first) + 1) {
    const bool is_unit = role(first) == Role::kMeasure && !tokens[first].has_digit;
    if (!is_unit && is_telling(tokens.word_end(first))) halves += tokens[first].unspaced ? 1U : 2U;
  }
  return halves / 2;
}

}  // namespace pb::matching
