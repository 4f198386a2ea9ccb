#include "common/domain/matching/title.h"

#include <charconv>
#include <cmath>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::matching {
namespace {

constexpr std::int64_t kPackMax = 1000;

// "500g" as "500" and "g".
std::pair<std::string_view, std::string_view> split_number(std::string_view token) {
  const std::size_t digits = std::min(token.find_first_not_of("0123456789."), token.size());
  return {token.substr(0, digits), token.substr(digits)};
}

// Hebrew, Arabic and Thai.
bool is_of_noun_first_script(std::string_view word) {
  std::size_t at = 0;
  const char32_t letter = is_ascii(word.front()) ? 0 : next_character(word, at);
  return (letter >= 0x590 && letter <= 0x6FF) || (letter >= 0xE00 && letter <= 0xE7F);
}

class TitleReader {
 public:
  TitleReader(const Lexicon& lexicon, Title& title) : lexicon_(lexicon), title_(title), tokens_(title.tokens) {}

  // The brand is the tokens from the title's own up to `brand_end`.
  void read(std::size_t brand_end) {
    title_.meanings.resize(tokens_.size());
    for (std::size_t at = 0; at < title_.own_tokens;) at = read_phrase(at);
    read_packs();
    read_packaging();
    read_brand(brand_end);
    read_clauses();
    for (std::size_t first = 0; first < title_.own_tokens; first = tokens_.word_end(first) + 1) read_code(first);
  }

 private:
  void mark(std::size_t first, std::size_t last, Role role, WordKey sense = 0) {
    for (std::size_t at = first; at <= last; ++at)
      title_.meanings[at] = {.role = role, .sense = sense, .continues_phrase = at > first};
  }
  bool follows(std::size_t token) const { return title_.continues_at(token); }

  // Returns the next token to read.
  std::size_t read_phrase(std::size_t at) {
    const Lexicon::Phrase phrase = lexicon_.phrase_at(tokens_, at);
    if (phrase.role == Role::kNone && read_measure(at)) return title_.measures.back().last + 1;
    mark(at, at + phrase.tokens - 1, phrase.role == Role::kPlain ? Role::kNone : phrase.role, phrase.sense);
    title_.meanings[at].may_be_packaging = phrase.may_be_packaging;
    has_packaging_ = has_packaging_ || phrase.may_be_packaging;
    if (phrase.role == Role::kDamaged) read_damage(at, at + phrase.tokens - 1);
    title_.noun_leads = title_.noun_leads || phrase.noun_leads || is_of_noun_first_script(tokens_.text(at));
    if (phrase.role == Role::kTwinPack) set_pack("2", at, at + phrase.tokens - 1);
    if (phrase.role == Role::kRefurbished) title_.condition = Condition::kRefurbished;
    if (phrase.role == Role::kUsed && !title_.condition) title_.condition = Condition::kUsed;
    return at + phrase.tokens;
  }

  // "Radio, broken" states a condition, and "Broken Rice" does not.
  void read_damage(std::size_t first, std::size_t last) {
    const bool stands_apart = !follows(last + 1) && (!follows(first) || first > 1);
    mark(first, last, stands_apart ? Role::kUsed : Role::kNone);
    if (stands_apart && !title_.condition) title_.condition = Condition::kUsed;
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
      if (follows(at + 2)) unit = lexicon_.unit(tokens_.text(at + 1, at + 2));
      last = unit == nullptr ? at + 1 : at + 2;
      if (unit == nullptr) unit = lexicon_.unit(tokens_.text(last));
      // "4 in 1" and "15 in black" give no size.
      const bool is_preposition =
          tokens_.text(last) == "in" && follows(last + 1) &&
          (tokens_[last + 1].has_digit || lexicon_.role_of(tokens_.text(last + 1)) == Role::kColour);
      if (is_preposition) return false;
    }
    if (const Lexicon::Unit* longer =
            suffix == "fl" && follows(at + 1) ? lexicon_.unit(cat(suffix, tokens_.text(at + 1))) : nullptr) {
      unit = longer;
      last = at + 1;
    }
    if (unit == nullptr) return false;
    double value = 0;
    std::from_chars(number.begin(), number.end(), value);
    // 1024 GB are sold as 1 TB.
    if (unit->dimension == Lexicon::kBytes && std::fmod(value, 1024) == 0) value = value / 1024 * 1000;
    title_.measures.push_back({unit->dimension, value * unit->factor, at, last, unit->factor});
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
      if (read_pack_after_contents(at)) continue;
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

  // "330 ml x 12", "330ml x12"
  bool read_pack_after_contents(std::size_t at) {
    const std::string_view text = tokens_.text(at);
    const bool has_x = text.starts_with('x');
    if (!has_x && (at == 0 || tokens_.text(at - 1) != "x")) return false;
    const std::size_t first = has_x ? at : at - 1;
    const auto ends_before = [&](const Measure& each) { return each.last + 1 == first && each.is_weight_or_volume(); };
    return std::ranges::any_of(title_.measures, ends_before) && set_pack(text.substr(has_x ? 1 : 0), first, at);
  }

  // "4 pack", "pack of 4"
  bool is_pack_count(std::size_t at) const {
    if (follows(at + 1) && title_.role(at + 1) == Role::kPack) return true;
    return at > 1 && follows(at) && title_.role(at - 1) == Role::kPack && title_.role(at - 2) == Role::kPack;
  }

  // "3 x 500 g" is a multipack, but "30 x 40 cm" is one size.
  bool is_contents(std::size_t token) const {
    const auto measure = std::ranges::find(title_.measures, token, &Measure::first);
    return measure != title_.measures.end() &&
           (measure->is_weight_or_volume() || measure->dimension == Lexicon::kCount);
  }

  // A bag of 1 kg or of rice is packaging, while a camera bag of 20 l is a thing of its own.
  void read_packaging() {
    if (!has_packaging_) return;
    const bool has_weight =
        std::ranges::find(title_.measures, Lexicon::kWeight, &Measure::dimension) != title_.measures.end();
    const bool has_contents = std::ranges::any_of(title_.measures, &Measure::is_weight_or_volume);
    for (std::size_t at = 0; at < title_.own_tokens; ++at) {
      if (!title_.meanings[at].may_be_packaging) continue;
      const bool follows_food = at > 0 && title_.role(at - 1) == Role::kFood;
      if (!follows_food && !(title_.is_accessory_noun(at) ? has_weight : has_contents)) continue;
      // "12 cans"
      const bool is_counted = at > 0 && follows(at) && title_.is_model(at - 1) && tokens_.text(at).ends_with('s');
      if (!is_counted || !set_pack(tokens_.text(at - 1), at - 1, at)) title_.meanings[at].role = Role::kPackaging;
    }
  }

  void read_brand(std::size_t end) {
    std::size_t words = 0;
    for (std::size_t at = title_.own_tokens; at < end; ++at) {
      const Lexicon::Phrase phrase = lexicon_.phrase_at(tokens_, at);
      if (words > 0 && phrase.is_legal_form) break;
      if (words == 0 && at + 1 < end && tokens_.text(at) == "the") continue;
      title_.brand += tokens_.text(at);
      if (phrase.role != Role::kWith) title_.brand_initials += tokens_.text(at).front();
      ++words;
    }
    if (words < 2) title_.brand_initials.clear();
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
  bool has_packaging_ = false;
};

}  // namespace

bool Measure::same_amount(const Measure& other) const {
  constexpr double kRounding = 0.001;
  constexpr double kConversion = 0.017;
  if (dimension != other.dimension) return false;
  const auto [low, high] = std::minmax(value, other.value);
  if (high - low <= kRounding * high) return true;
  if (factor != other.factor) {
    const double powers_of_ten = std::log10(factor / other.factor);
    const bool is_converted = std::abs(powers_of_ten - std::round(powers_of_ten)) > kRounding;
    return is_converted && high - low <= kConversion * high;
  }
  // A screen or a sensor is also named by the whole number next to its size.
  const auto is_whole = [&](double amount) { return std::abs(std::remainder(amount / factor, 1)) < kRounding; };
  const double gap = (high - low) / factor;
  return !is_weight_or_volume() && high < low * kSpreadMax &&
         (is_whole(low) ? gap < 0.95 : is_whole(high) && gap < 0.55);
}

Title::Title(const Lexicon& lexicon, std::string_view text, std::string_view brand_name, std::string_view part_number) {
  tokens.append(text);
  own_tokens = tokens.size();
  tokens.append(brand_name);
  const std::size_t brand_end = tokens.size();
  tokens.append(part_number);
  if (tokens.size() > brand_end) mpn = replace_all(tokens.text(brand_end, tokens.size() - 1), " ", "");
  TitleReader(lexicon, *this).read(brand_end);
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

bool Title::may_name_a_kind(std::size_t token) const {
  return !tokens[token].has_digit && (is_noun(role(token)) || role(token) == Role::kNone) &&
         tokens.text(token).size() > 1;
}

bool Title::ends_name(std::size_t token) const {
  return !continues_at(token) || role(token) == Role::kFor || is_one_of(tokens.text(token), {"in", "from"}) ||
         (role(token) == Role::kWith && key(token) != word_key("and"));
}

std::optional<std::size_t> Title::last_word_of_name() const {
  std::optional<std::size_t> last;
  // A brand or a product line may stand before the first comma on its own.
  for (std::size_t at = 1; at < own_tokens && !(last && ends_name(at)); ++at) {
    if (may_name_a_kind(at)) last = at;
  }
  return last;
}

bool Title::has_role(Role role) const { return std::ranges::find(meanings, role, &Meaning::role) != meanings.end(); }

std::size_t Title::word_count() const {
  std::size_t halves = 0;
  for (std::size_t first = 0; first < own_tokens; first = tokens.word_end(first) + 1) {
    const bool is_unit = role(first) == Role::kMeasure && !tokens[first].has_digit;
    if (!is_unit && is_telling(tokens.word_end(first))) halves += tokens[first].unspaced ? 1U : 2U;
  }
  return halves / 2;
}

std::optional<bool> brands_agree(const Title& a, const Title& b) {
  if (a.brand.empty() || b.brand.empty()) return std::nullopt;
  return a.brand.starts_with(b.brand) || b.brand.starts_with(a.brand) || a.brand == b.brand_initials ||
         b.brand == a.brand_initials;
}

Condition condition_of(const Offer& offer, const Title& title) {
  const Condition stated = offer.condition.value_or(Condition::kNew);
  return stated == Condition::kNew ? title.condition.value_or(stated) : stated;
}

}  // namespace pb::matching
