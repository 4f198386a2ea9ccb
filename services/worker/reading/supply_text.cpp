#include "services/worker/reading/supply_text.h"

#include <vector>

#include "common/domain/money/numeral.h"
#include "common/domain/money/price_words.h"
#include "common/domain/offer/value_words.h"
#include "common/domain/offer/vocabulary.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/cell_values.h"

namespace pb::worker {
namespace {

// A number in a text, with all the words after it.
struct Counted {
  // Nothing if it is no whole number.
  std::optional<std::int64_t> count;
  std::string after;
};

// `words` gets the rest of the text, as spaced_words() gives it.
std::vector<Counted> numbers_in(std::string_view folded, std::string& words) {
  std::vector<Counted> numbers;
  std::string rest;
  for (std::size_t at = 0; at < folded.size();) {
    const std::size_t length = is_digit(folded[at]) ? numeral_length(folded.substr(at)) : 0;
    rest += length == 0 ? folded[at] : ' ';
    if (length > 0)
      numbers.push_back(
          {read_count({std::string(folded.substr(at, length))}), spaced_words(folded.substr(at + length))});
    at += std::max<std::size_t>(length, 1);
  }
  words = spaced_words(rest);
  return numbers;
}

Stock stock_of(std::int64_t count) {
  return {count > 0 ? Availability::kInStock : Availability::kOutOfStock, std::max<std::int64_t>(count, 0)};
}

// Reads the first clause that counts pieces, such as "only 2 left" or "<5".
std::optional<Stock> read_stock_count(std::string_view clause) {
  std::string words;
  const auto numbers = numbers_in(clause, words);
  if (numbers.empty() || numbers.size() > 2 || !numbers.front().count || !numbers.back().count) return std::nullopt;
  if (value_words(ValueWord::kTime).start(numbers.back().after)) return std::nullopt;
  if (contains(clause, ">") || contains(clause, "+") || contains(clause, "≥") ||
      value_words(ValueWord::kMoreThan).found_in(words)) {
    return Stock{Availability::kInStock};
  }
  const bool is_below =
      (contains(clause, "<") && !contains(clause, "=")) || value_words(ValueWord::kFewerThan).found_in(words);
  const bool is_range = numbers.size() == 2 && *numbers.front().count < *numbers.back().count;
  const bool counts_stock = is_below || value_words(ValueWord::kInStock).found_in(words) ||
                            unknown_price_words(value_words(ValueWord::kOnly).replaced_in(words, "")).size() == 1 ||
                            is_one_of(trim(words), {"max", "ca", "approx", "about", "x", "last"});
  if (!counts_stock || (numbers.size() == 2 && !is_range)) return std::nullopt;
  return stock_of(*numbers.back().count - (is_below ? 1 : 0));
}

std::optional<std::int64_t> take_count_word(std::string& words) {
  std::optional<std::int64_t> count;
  std::string longest;
  for (const std::string& entry : value_words(ValueWord::kCount).entries()) {
    const auto sides = split(entry, '=');
    const std::string phrase = spaced_words(sides.front());
    if (phrase.size() <= longest.size() || !contains(words, phrase)) continue;
    longest = phrase;
    count = parse_integer(sides.back());
  }
  words = replace_all(words, longest, " ");
  return count;
}

}  // namespace

Stock read_stock(const Cell& cell, std::optional<UtcTime> now) {
  if (cell.text.empty()) return {};
  if (const auto count = read_count(cell)) return stock_of(*count);
  Stock stock{read_availability(cell.text, now)};
  const bool is_open = stock.availability == Availability::kInStock || stock.availability == Availability::kUnknown;
  if (!is_open || cell.text.size() > kNameBytesMax) return stock;
  const std::string folded = replace_all(tidy(fold(cell.text)), ", ", ";");
  if (!has_digit(folded) || parse_time(folded)) return stock;
  for (const std::string_view clause : split_any(folded, ";|(!")) {
    if (const auto counted = read_stock_count(clause)) return *counted;
  }
  return stock;
}

std::optional<Pack> read_pack(const Cell& cell) {
  if (const auto count = read_count(cell)) return Pack{*count};
  if (cell.text.size() > kNameBytesMax) return std::nullopt;
  const std::string folded = replace_all(tidy(fold(cell.text)), "erpack", "er pack");
  std::string words;
  std::vector<Counted> numbers = numbers_in(folded, words);
  Pack pack{.has_container = value_words(ValueWord::kContainer).found_in(words)};
  const auto is_measure = [](const Counted& number) { return price_words(PriceWord::kMeasure).start(number.after); };
  if (std::erase_if(numbers, is_measure) > 0) pack.contents = tidy(cell.text);
  if (pack.contents.empty() && price_words(PriceWord::kMeasure).hold(name_key(words)))
    pack.contents = "1 " + tidy(cell.text);
  const auto named = take_count_word(words);
  words = price_words(PriceWord::kMeasure).replaced_in(price_words(PriceWord::kPieces).replaced_in(words, ""), "");
  words =
      value_words(ValueWord::kContainer).replaced_in(value_words(ValueWord::kPackFiller).replaced_in(words, ""), "");
  // Beside a container, another word names what is in it: "box of 50 screws".
  const bool is_understood = words.size() == 1 || (pack.has_container && numbers.size() == 1) ||
                             is_one_of(trim(words), {"pair", "pr", "paar", "paire"});
  if (!is_understood || numbers.size() > 2) return std::nullopt;
  pack.count = named.value_or(1);
  for (const Counted& number : numbers) {
    if (!number.count || *number.count > kQuantityMax / std::max<std::int64_t>(pack.count, 1)) return std::nullopt;
    pack.count *= *number.count;
  }
  // Two numbers multiply only in "4 x 6".
  return numbers.size() == 2 && !contains(folded, "x") ? std::nullopt : std::optional(pack);
}

}  // namespace pb::worker
