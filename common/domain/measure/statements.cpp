#include "common/domain/measure/statements.h"

#include <optional>

#include "common/infra/base/text.h"

namespace pb::measure {
namespace {

// These bounds keep every product of amounts and counts far inside a Decimal.
constexpr std::size_t kNumberBytesMax = 16;
constexpr Decimal kNumberMax{1'000'000};
constexpr int kNumberDecimalsMax = 6;
constexpr std::size_t kCountDigitsMax = 5;
// How many words may stand between a count and what it counts, as in "6 free range eggs".
constexpr int kDescribingWordsMax = 7;

// A gram or a millilitre.
bool is_thousandth(const Unit& unit) { return unit.size == Decimal(1).shifted(3); }

// "1.500" is 1500 where `may_group` says that three decimals make no sense, as for grams.
std::optional<Decimal> read_number(std::string_view text, bool may_group) {
  if (text.size() > kNumberBytesMax) return std::nullopt;
  std::int64_t digits = 0;
  int separators = 0;
  int decimals = 0;
  for (const char c : text) {
    if (is_digit(c)) {
      digits = digits * 10 + (c - '0');
      decimals += separators;
    } else {
      ++separators;
    }
  }
  if (separators > 1) return std::nullopt;
  const bool groups = may_group && decimals == 3 && text.front() >= '1';
  const Decimal number = Decimal(digits).shifted(groups ? 0 : decimals).rounded(kNumberDecimalsMax);
  return number.is_positive() && number <= kNumberMax ? std::optional(number) : std::nullopt;
}

class StatementFinder {
 public:
  StatementFinder(const Tokens& tokens, Context context) : tokens_(tokens), context_(context) {}

  Statements find() {
    for (int at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at].has(Tag::kTwin) && (tokens_[at].has(Tag::kMultipack) || tokens_[at + 1].has(Tag::kPack))) {
        add(Count{2, Count::Form::kPack, at});
      } else if (tokens_[at].is_number() && !is_inside_code(at)) {
        const auto last = read_amount(at);
        at = last ? *last : read_count_unless_multiplier(at);
      }
    }
    return found_;
  }

 private:
  struct UnitAt {
    const Unit* unit = nullptr;
    int last = 0;
  };

  void add(const Count& count) { found_.unclear |= !found_.counts.add(count); }

  // The number continues a model number, as in "B460M" or "PFI-701M".
  bool is_inside_code(int at) const {
    if (!tokens_[at].joined) return false;
    const Token& before = tokens_[at - 1];
    if (before.is('#')) return true;
    if (before.is_word()) {
      if (before.has(Tag::kOf)) return false;
      if (before.has(Tag::kTimes)) return before.joined && tokens_[at - 2].is('-');
      // Scripts without spaces join everything, and neither "1lb4oz" nor "salted butter450g" is a code.
      const bool lacks_space = before.text.size() > 3 && tokens_[at - 2].is_word() && !before.joined;
      return is_ascii(before.text.back()) && before.word.unit == nullptr && !lacks_space;
    }
    return false;
  }

  // The token at `at`, or the one after it if that is a hyphen inside a word, as in "6-pack".
  int after_hyphen(int at) const { return tokens_[at].is('-') && is_joined_to_next(at) ? at + 1 : at; }
  bool is_joined_to_next(int at) const { return tokens_[at + 1].joined; }

  UnitAt unit_after(int number) const {
    int at = after_hyphen(number + 1);
    if (tokens_[at].has(Tag::kFluid)) {
      static const Unit* const kFluidOunce = Tokens("floz")[0].word.unit;
      at += tokens_[at + 1].is('.') ? 2 : 1;
      const Unit* unit = tokens_[at].word.unit;
      return {unit != nullptr && !unit->metric ? kFluidOunce : nullptr, at};
    }
    // "500gx4" has no space to end its unit.
    const std::string_view text = tokens_[at].text;
    if (text.size() > 1 && (text.back() == 'x' || text.back() == 'X') && tokens_[at + 1].is_number()) {
      return {Tokens(text.substr(0, text.size() - 1))[0].word.unit, at};
    }
    return {tokens_[at].word.unit, at};
  }

  std::optional<std::int64_t> count_at(int at) const {
    const Token& token = tokens_[at];
    if (!token.is_number() || token.text.size() > kCountDigitsMax || token.text.front() == '0') return std::nullopt;
    const auto number = read_number(token.text, true);
    return number ? number->to_integer() : std::nullopt;
  }

  // Returns the last token that the amount takes up, or nothing if the number is no amount.
  std::optional<int> read_amount(int at) {
    auto [unit, last] = unit_after(at);
    if (unit == nullptr) return std::nullopt;
    int first = at;
    const auto number = number_ending_at(first, *unit);
    if (!number) return last;
    Amount amount{.each = *number * (context_.american ? unit->american_size : unit->size), .unit = unit, .at = at};
    add_smaller_unit(amount, last);
    amount.each = amount.each.rounded(kNumberDecimalsMax + 3);
    read_multipliers(amount, first, last);
    if (!context_.is_contents && (is_rating(amount, first, last) || is_name(amount, *number, first, last))) return last;
    if (is_drained(first, last)) return last;
    found_.unclear |= is_range(first);
    amount.said_of_each = tokens_[last + 1].has(Tag::kEach) || tokens_[first - 1].has(Tag::kEach);
    amount.before_nutrient = amount.items == 1 && tokens_[past_of(last + 1)].has(Tag::kNutrient);
    found_.unclear |= !found_.amounts.add(amount);
    return last;
  }

  int past_of(int at) const { return tokens_[at].has(Tag::kOf) ? at + 1 : at; }

  // Reads "1 000" and "1 1/2" too, and moves `first` back to where they begin.
  std::optional<Decimal> number_ending_at(int& first, const Unit& unit) const {
    const int at = first;
    if (tokens_[at].text == "000" && count_at(at - 1)) return Decimal(*count_at(--first) * 1000);
    const auto above = tokens_[at - 1].is('/') && tokens_[at].joined ? count_at(at - 2) : std::nullopt;
    const auto below = count_at(at);
    if (!above || !below || *above >= *below || !has(std::array{2, 4, 8}, *below)) {
      return read_number(tokens_[at].text, is_thousandth(unit));
    }
    first -= 2;
    const Decimal fraction = Decimal(*above).divided_by(Decimal(*below), 3);
    const int whole = tokens_[first - 1].is('-') ? first - 2 : first - 1;
    if (!count_at(whole)) return fraction;
    first = whole;
    return Decimal(*count_at(whole)) + fraction;
  }

  // "1 lb 4 oz"
  void add_smaller_unit(Amount& amount, int& last) const {
    if (amount.unit->metric || !tokens_[last + 1].is_number()) return;
    const auto [unit, end] = unit_after(last + 1);
    if (unit == nullptr || unit->metric || unit->base != amount.unit->base) return;
    const auto number = read_number(tokens_[last + 1].text, false);
    if (!number || *number * unit->size >= amount.unit->size) return;
    amount.each = amount.each + *number * unit->size;
    last = end;
  }

  // "4 x 145 g", "2 x 6 x 330 ml", "6 cans x 330 ml", "250 ml x4"
  void read_multipliers(Amount& amount, int& first, int& last) const {
    for (int levels = 0; levels < 2 && tokens_[first - 1].has(Tag::kTimes); ++levels) {
      const int at = names_items(first - 2) ? first - 3 : first - 2;
      if (!count_at(at) || is_inside_code(at)) break;
      amount.items *= *count_at(at);
      first = at;
    }
    const bool unit_ends_in_times = tokens_[last].word.unit == nullptr;
    const int at = unit_ends_in_times ? last + 1 : last + 2;
    if (!(unit_ends_in_times || tokens_[last + 1].has(Tag::kTimes)) || !count_at(at)) return;
    if (unit_after(at).unit != nullptr || tokens_[at + 1].has(Tag::kNoCountAfter) || is_cut_off(at)) return;
    amount.items_follow = amount.items == 1;
    amount.items *= *count_at(at);
    last = at;
  }

  bool names_items(int at) const {
    const Token& token = tokens_[at];
    return token.has(Tag::kContainers) || token.has(Tag::kPieces) || token.has(Tag::kCount) || token.has(Tag::kPack);
  }

  // A shop shortened the title here, perhaps inside the number.
  bool is_cut_off(int at) const {
    return tokens_[at + 1].text == "…" || (tokens_[at + 1].is('.') && tokens_[at + 2].is('.'));
  }

  // What the product can hold or bear, or a rate such as "80 g/m²".
  bool is_rating(const Amount& amount, int first, int last) const {
    if (tokens_[last + 1].is('/') && tokens_[last + 2].is_word()) return true;
    if (tokens_[last + 1].has(Tag::kRatingAfter) || tokens_[first - 1].has(Tag::kRatingBefore)) return true;
    if (tokens_[first - 2].has(Tag::kRatingBefore) && (tokens_[first - 1].is(':') || tokens_[first - 1].is('.'))) {
      return true;
    }
    if (tokens_[first - 1].is('/') && tokens_[first - 2].is_number()) return true;
    const bool is_limit = tokens_[last + 1].has(Tag::kLimit) || tokens_[first - 1].has(Tag::kLimit) ||
                          (tokens_[first - 1].is('.') && tokens_[first - 2].has(Tag::kLimit));
    if (is_limit && amount.each > Decimal(2)) return true;
    const MeasureUnit base = amount.unit->base;
    if (base == MeasureUnit::kMetre) return !tokens_.mention(Tag::kSoldByLength);
    if (tokens_.mention(Tag::kConsumable) && !tokens_.mention(Tag::kHardware)) return false;
    if (tokens_.mention(Tag::kDevice)) return true;
    // An ounce may be a fluid one.
    const bool may_be_volume =
        base == MeasureUnit::kLitre || (!amount.unit->metric && amount.unit->size < Decimal(1).shifted(1));
    return (may_be_volume && tokens_.mention(Tag::kVessel)) ||
           (base == MeasureUnit::kKilogram && tokens_.mention(Tag::kLoadRated));
  }

  // A model number, a brand or a phone's network: "500G-X", "3M", "5G".
  bool is_name(const Amount& amount, const Decimal& number, int first, int last) const {
    const Token& next = tokens_[last + 1];
    const bool code_goes_on =
        next.is_number() || (next.is('-') && tokens_[last + 2].joined && tokens_[last + 2].is_number());
    if (amount.unit->metric && next.joined && code_goes_on) return true;
    if (is_part_number(amount, number)) return true;
    const std::string_view symbol = tokens_[amount.at + 1].text;
    if (symbol.size() != 1 || amount.items > 1) return false;
    if (next.is('-') && next.joined && is_joined_to_next(last + 1)) return true;
    if (follows_hyphen(first) && !is_range(first)) return true;
    if (amount.unit->base == MeasureUnit::kMetre) {
      return number == Decimal(3) && tokens_[last].joined && (first == 0 || symbol == "M");
    }
    if (amount.unit->base == MeasureUnit::kLitre) return number > Decimal(30) && !tokens_.mention(Tag::kConsumable);
    if (!number.to_integer() && number != Decimal(24).shifted(1)) return false;
    return number <= Decimal(symbol == "G" ? 16 : 5) && !tokens_.mention(Tag::kSoldByGram);
  }

  bool follows_hyphen(int at) const { return tokens_[at].joined && tokens_[at - 1].is('-') && tokens_[at - 1].joined; }

  // Nobody writes 38210 ml or 2257 gr for contents. Large amounts in a small unit are round, or written in a larger
  // one.
  static bool is_part_number(const Amount& amount, const Decimal& number) {
    if (!amount.unit->metric || amount.unit->size >= Decimal(1) || amount.each <= Decimal(2)) return false;
    return number.divided_by(Decimal(25), 0) * Decimal(25) != number || amount.each > Decimal(10);
  }

  // "(230 g drained)", "drained weight 230 g", "(230g*)"
  bool is_drained(int first, int last) const {
    if (tokens_[first - 1].is('(') && tokens_[last + 1].is('*')) return true;
    if (tokens_[last + 1].has(Tag::kDrained) && !states_amount_soon(last + 2)) return true;
    for (int at = first - 1; at >= first - 3 && !tokens_[at].is_number(); --at) {
      if (tokens_[at].has(Tag::kDrained)) return !found_.amounts.all().empty();
    }
    return false;
  }

  bool states_amount_soon(int from) const {
    for (int at = from; at < from + 3; ++at) {
      if (tokens_[at].is_number()) return unit_after(at).unit != nullptr;
    }
    return false;
  }

  // "1.2-1.8 kg"
  bool is_range(int first) const {
    const Token& dash = tokens_[first - 1];
    if (!dash.is('-') || dash.joined != tokens_[first].joined || !tokens_[first - 2].is_number()) return false;
    const auto from = read_number(tokens_[first - 2].text, false);
    const auto to = read_number(tokens_[first].text, false);
    return from && to && *from < *to && (dash.joined || *from * Decimal(3) > *to) && !is_inside_code(first - 2);
  }

  // A multiplier is read with the amount that it stands before. Returns the last token that was used.
  int read_count_unless_multiplier(int at) {
    auto number = count_at(at);
    if (!number || is_cut_off(at)) return at;
    const int times = names_items(at + 1) ? at + 2 : at + 1;
    int last = at;
    if (tokens_[times].has(Tag::kTimes) && tokens_[times + 1].is_number()) {
      // "2 x 80 tea bags" is a count, unlike "4 x 145 g" and "30 x 40".
      last = times + 1;
      if (!count_at(last) || unit_after(last).unit != nullptr || !form_after(last)) return at;
      *number *= *count_at(last);
    }
    const auto form = form_before(at) ? form_before(at) : form_after(last);
    const bool is_code = follows_hyphen(at) || (tokens_[at].text.size() > 4 && tokens_[at + 1].joined);
    if (form && !is_code && (form == Count::Form::kPackOf || !tokens_[at - 1].has(Tag::kNoCountBefore)))
      add(Count{*number, *form, at});
    return last;
  }

  // "pack of 6", "x6"
  std::optional<Count::Form> form_before(int at) const {
    const Token& next = tokens_[at + 1];
    if (next.has(Tag::kNoCountAfter) || (next.joined && (next.is_word() || next.is('-') || next.is('%')))) {
      return std::nullopt;
    }
    const Token& before = tokens_[at - 1];
    if (before.has(Tag::kOf) && tokens_[at - 2].has(Tag::kPack)) return Count::Form::kPackOf;
    if (!before.has(Tag::kTimes) || before.joined || tokens_[at - 2].is_number()) return std::nullopt;
    if (tokens_[at - 3].is_number() && tokens_[at - 2].has(Tag::kNoCountAfter) && !tokens_[at].joined)
      return std::nullopt;
    return may_be_model(before) ? std::nullopt : std::optional(Count::Form::kTimes);
  }

  // "X2" is more often a model than a count. So is "x2" in a title without capitals.
  bool may_be_model(const Token& times) const {
    if (context_.is_contents) return false;
    if (tokens_.mention(Tag::kDevice)) return true;
    if (tokens_.mention(Tag::kPieces) || tokens_.mention(Tag::kContainers)) return false;
    return times.text == "X" || (tokens_[0].is_word() && tokens_[0].text.front() >= 'a');
  }

  // "6 pack", "6er Pack", "6 bottles", "6 pcs", "160s", "6 x fairy cakes", "6 free range eggs"
  std::optional<Count::Form> form_after(int number) const {
    int at = after_hyphen(number + 1);
    if (tokens_[at].has(Tag::kPackSuffix) && tokens_[at].joined) {
      return tokens_[after_hyphen(at + 1)].has(Tag::kPack) ? Count::Form::kPackOf : Count::Form::kPieces;
    }
    // "12/box", "12 per pack"
    if ((tokens_[at].is('/') || tokens_[at].text == "per") && tokens_[at + 1].has(Tag::kPack))
      return Count::Form::kPack;
    const Token& next = tokens_[at];
    if (tokens_[at + 1].joined && tokens_[at + 1].is_number()) return std::nullopt;
    if (next.has(Tag::kPack) && !next.has(Tag::kNoCountAfter)) return Count::Form::kPack;
    if (next.has(Tag::kContainers)) return Count::Form::kContainers;
    if (next.has(Tag::kCount)) return Count::Form::kPieces;
    if (tokens_.mention(Tag::kDevice) || at != number + 1) return std::nullopt;
    if (next.joined && next.text == "s") {
      return tokens_.mention(Tag::kPieces) ? std::optional(Count::Form::kPieces) : std::nullopt;
    }
    if (next.has(Tag::kTimes) && !next.joined && tokens_[at + 1].is_word()) return Count::Form::kTimes;
    if (next.has(Tag::kPieces)) return Count::Form::kPieces;
    // Far from its noun, a large number is rather a year or a name.
    if (next.joined || next.has(Tag::kNoCountAfter) || tokens_[number].text.size() > 3) return std::nullopt;
    for (; at <= number + kDescribingWordsMax + 1 && !tokens_[at].is_number(); ++at) {
      if (tokens_[at].has(Tag::kPieces)) return Count::Form::kPieces;
    }
    return std::nullopt;
  }

  const Tokens& tokens_;
  Context context_;
  Statements found_;
};

}  // namespace

Statements find_statements(const Tokens& tokens, Context context) { return StatementFinder(tokens, context).find(); }

}  // namespace pb::measure
