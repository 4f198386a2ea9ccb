#include "services/worker/reading/price_heading.h"

#include <algorithm>

#include "common/domain/money/currency_signs.h"
#include "common/domain/money/price_words.h"
#include "common/domain/offer/column_words.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/worker/reading/cell_values.h"

namespace pb::worker {
namespace {

using HeadingKind = PriceHeading::Kind;

std::string with_words_apart(std::string_view name) {
  std::string apart;
  for (const char c : name) {
    const char last = apart.empty() ? ' ' : apart.back();
    const bool starts_word = c >= 'A' && c <= 'Z' && last >= 'a' && last <= 'z' && !apart.ends_with("Mw");
    if (starts_word || (is_digit(c) && is_letter(last)) || (is_letter(c) && is_digit(last))) apart += ' ';
    apart += c == '_' ? ' ' : c;
  }
  return apart;
}

// Removes the word that names a currency or a magnitude, and returns it.
std::string take_currency(std::string& folded, std::optional<Currency> expected) {
  for (const std::string_view word : split_any(folded, " ()[],:*")) {
    for (const std::string_view part : {word, word.substr(0, word.find('/'))}) {
      const auto magnitude = leading_magnitude(part);
      const bool is_sign = leading_currency_sign(part, expected) == part;
      const bool is_magnitude = magnitude && part.size() > 1 && denomination_of_sign(part, expected);
      if (part.empty() || (!is_sign && !is_magnitude)) continue;
      std::string sign(part);
      folded.erase(static_cast<std::size_t>(part.data() - folded.data()), part.size());
      return sign;
    }
  }
  std::string sign(trailing_currency_sign(folded, expected));
  folded.resize(folded.size() - sign.size());
  return sign;
}

// Removes "per 100", "/kg" or "je 100 ml" from the words, and returns what follows its first word.
std::string take_per(std::string& words) {
  for (std::size_t at = 0; at + 1 < words.size(); at = words.find(' ', at + 1)) {
    if (!price_words(PriceWord::kPer).start(std::string_view(words).substr(at))) continue;
    const std::size_t next = words.find(' ', at + 1);
    const std::size_t count_end = std::min(words.find_first_not_of("0123456789 ", next), words.size()) - 1;
    const bool has_measure = price_words(PriceWord::kMeasure).start(std::string_view(words).substr(count_end));
    if (count_end == next && !has_measure) continue;
    const std::size_t end = has_measure ? words.find(' ', count_end + 1) : count_end;
    const std::string count = only_digits(std::string_view(words).substr(next, count_end - next));
    std::string per = tidy(count + words.substr(count_end, end - count_end));
    words.erase(at, end - at);
    return per;
  }
  return {};
}

// The 10 of "10+", "10-49", ">=10" or "ab 10"; else 0.
std::int64_t break_quantity(std::string_view folded) {
  const std::size_t first = folded.find_first_of("0123456789");
  if (first == std::string::npos) return 0;
  const std::size_t end = std::min(folded.find_first_not_of("0123456789.,", first), folded.size());
  const std::string_view before = trim(folded.substr(0, first));
  const std::string_view after = trim(folded.substr(end));
  const bool starts_range = after.starts_with('+') || (after.starts_with('-') && has_digit(after)) ||
                            before.ends_with(">=") || before.ends_with("≥") ||
                            price_words(PriceWord::kFrom).end(spaced_words(before));
  const std::int64_t quantity = read_count({std::string(folded.substr(first, end - first))}).value_or(0);
  return starts_range && !after.starts_with('%') && quantity <= kQuantityMax ? quantity : 0;
}

// The words that are left once all that the heading has in members of its own is taken away.
std::string qualifiers_in(std::string words) {
  for (const PriceWord section : {PriceWord::kTax, PriceWord::kWith, PriceWord::kWithout, PriceWord::kPer,
                                  PriceWord::kPieces, PriceWord::kFrom}) {
    words = price_words(section).replaced_in(std::move(words), "");
  }
  std::string rest = " ";
  for (const std::string_view word : split_any(words, " ")) {
    const std::string key(word);
    const bool is_tax = price_words(PriceWord::kNet).hold(key) || price_words(PriceWord::kGross).hold(key);
    if (!is_tax && !all_digits(word) && !is_one_of(word, {"in", "en", "de", "qty"})) rest += key + ' ';
  }
  return rest;
}

HeadingKind kind_of(const std::string& all_words, const std::string& qualifiers, const WordLists& words) {
  using enum ColumnWord;
  if (words[kMeasure].found_in(all_words)) return HeadingKind::kPerMeasure;
  for (const auto& [section, kind] : {std::pair(kInternal, HeadingKind::kInternal),
                                      {kReference, HeadingKind::kReference},
                                      {kSale, HeadingKind::kSale},
                                      {kRegular, HeadingKind::kRegular},
                                      {kFinal, HeadingKind::kFinal},
                                      {kSelling, HeadingKind::kSelling}}) {
    if (words[section].found_in(all_words)) return kind;
  }
  // "Nettopreis" is a plain price too.
  const std::string key = replace_all(replace_all(name_key(qualifiers), "netto", ""), "brutto", "");
  return key.empty() || key == "pris" || words[kPrice].hold(key) ? HeadingKind::kPlain : HeadingKind::kOther;
}

}  // namespace

std::string heading_words(std::string_view name) { return spaced_words(with_words_apart(name)); }

std::optional<PriceHeading> read_price_heading(std::string_view name, const WordLists& words,
                                               std::optional<Currency> expected) {
  std::string folded = tidy(fold(with_words_apart(name)));
  if (words[Field::kPrice].hold(name_key(folded))) return PriceHeading{HeadingKind::kFinal};
  if (words[Field::kSalePrice].hold(name_key(folded))) return PriceHeading{HeadingKind::kSale};
  PriceHeading heading{.tax_included = says_tax_is_included(folded)};
  if (words[Field::kNetPrice].hold(name_key(folded))) return PriceHeading{.tax_included = false};
  heading.currency_sign = take_currency(folded, expected);
  std::string all_words = spaced_words(replace_all(folded, "/", " per "));
  heading.per = take_per(all_words);
  heading.from_quantity = heading.per.empty() ? break_quantity(folded) : 0;
  const std::string qualifiers = qualifiers_in(all_words);
  const std::string key = name_key(qualifiers);
  const bool has_price_word = words[ColumnWord::kPrice].found_in(all_words) || words[ColumnWord::kPriceName].hold(key);
  heading.names_a_price = has_price_word || (key.empty() && heading.tax_included);
  const bool names_sale = !key.empty() && std::ranges::all_of(split_any(qualifiers, " "), [&](std::string_view word) {
    return word == "on" || words[ColumnWord::kSale].found_in(cat(' ', word, ' '));
  });
  const bool may_be_price =
      names_sale || (key.empty() && (heading.from_quantity > 0 || !heading.currency_sign.empty()));
  if (!heading.names_a_price && !may_be_price) return std::nullopt;
  if (words[ColumnWord::kAboutPrice].found_in(qualifiers) || price_words(PriceWord::kInstalment).found_in(qualifiers))
    return std::nullopt;
  heading.is_lowest_of_several = heading.from_quantity == 0 && price_words(PriceWord::kFrom).found_in(all_words);

  heading.kind = kind_of(all_words, qualifiers, words);
  // "PRICE_VAT" has the tax in it.
  if (!heading.tax_included && price_words(PriceWord::kTax).found_in(all_words)) heading.tax_included = true;
  if (!heading.per.empty() && !all_digits(heading.per)) heading.kind = HeadingKind::kPerMeasure;
  if (heading.kind > HeadingKind::kOther) return heading;
  if (heading.from_quantity > 0) {
    heading.kind = HeadingKind::kBreak;
  } else if (!heading.per.empty() || (has_digit(all_words) && !contains(folded, "%"))) {
    heading.kind = HeadingKind::kOther;
  }
  return heading;
}

}  // namespace pb::worker
