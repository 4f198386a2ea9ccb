#include "common/domain/offer/vocabulary.h"

#include <string>

#include "common/domain/offer/value_words.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

// Without schema.org's address, and with the words of "OutOfStock" apart.
std::string plain_wording(std::string_view text) {
  constexpr std::string_view kHost = "schema.org/";
  if (const std::size_t host = text.find(kHost); host != std::string::npos) text.remove_prefix(host + kHost.size());
  std::string apart;
  for (const char c : clip(text, kNameBytesMax)) {
    if (c >= 'A' && c <= 'Z' && !apart.empty() && apart.back() >= 'a' && apart.back() <= 'z') apart += ' ';
    apart += c;
  }
  return apart;
}

bool says(ValueWord section, const std::string& words) {
  return value_words(section).found_in(words) || value_words(section).hold(replace_all(words, " ", ""));
}

// Whether a date in the text is still to come; nothing if it has none.
std::optional<bool> has_date_to_come(std::string_view text, std::optional<UtcTime> now) {
  for (const std::string_view word : split_any(text, " :()")) {
    if (const auto date = parse_time(word)) return !now || *date > *now;
  }
  // Of a date in words or in an unclear order, the year may still tell.
  for (const std::string_view word : split_any(text, " :()./-,")) {
    const bool is_year = word.size() == 4 && word.starts_with("20") && all_digits(word) && word != trim(text);
    if (!is_year || trim(text).starts_with(word)) continue;
    return !now || word >= std::string_view(format_utc(*now)).substr(0, 4);
  }
  return std::nullopt;
}

// Judges the clauses that name stock, so that the rest of "in stock, no returns" does no harm.
Availability read_stock_clauses(std::string_view text, std::optional<UtcTime> now) {
  const std::string clauses = replace_all(replace_all(text, " - ", ";"), ", ", ";");
  for (const std::string_view clause : split_any(clauses, ";|!(")) {
    const std::string words = value_words(ValueWord::kFromStock).replaced_in(spaced_words(clause), "in stock");
    if (!says(ValueWord::kInStock, words)) continue;
    const std::string_view after_colon = trim(text.substr(text.rfind(':') + 1));
    if (value_words(ValueWord::kNegation).found_in(words) || words.starts_with(" 0 ") || after_colon == "0" ||
        words.ends_with(" stock 0 ") || read_yes_or_no(after_colon) == false) {
      return Availability::kOutOfStock;
    }
    const bool is_later = has_date_to_come(clause, now).value_or(value_words(ValueWord::kLater).found_in(words));
    return is_later ? Availability::kBackorder : Availability::kInStock;
  }
  const bool is_later =
      value_words(ValueWord::kLongTime).found_in(spaced_words(text)) || has_date_to_come(text, now) == true;
  return is_later ? Availability::kBackorder : Availability::kUnknown;
}

Availability read_availability_words(std::string_view text, std::optional<UtcTime> now) {
  const std::string wording = plain_wording(text);
  const std::string words = spaced_words(wording);
  if (says(ValueWord::kPreorder, words)) return Availability::kPreorder;
  if (says(ValueWord::kBackorder, words)) return Availability::kBackorder;
  if (says(ValueWord::kSoldOut, words) || value_words(ValueWord::kNothingLeft).hold(name_key(words)))
    return Availability::kOutOfStock;
  if (is_one_of(name_key(words), {"notinstock", "notavailable", "nostock"})) return Availability::kOutOfStock;
  return read_stock_clauses(wording, now);
}

}  // namespace

std::optional<bool> read_yes_or_no(std::string_view text) {
  if (text.empty() || text.size() > kNameBytesMax) return std::nullopt;
  const std::string word = fold(trim(text));
  if (value_words(ValueWord::kYes).hold(word)) return true;
  if (value_words(ValueWord::kNo).hold(word)) return false;
  return std::nullopt;
}

Availability read_availability(std::string_view text, std::optional<UtcTime> now) {
  if (text.empty()) return Availability::kUnknown;
  std::string name = to_lower(clip(text, 16));
  std::ranges::replace(name, ' ', '_');
  if (const auto exact = kAvailabilityNames.find(name)) return *exact;
  if (const auto yes = read_yes_or_no(text)) return *yes ? Availability::kInStock : Availability::kOutOfStock;
  if (const auto count = Decimal::parse(trim(text)))
    return count->is_positive() ? Availability::kInStock : Availability::kOutOfStock;
  return read_availability_words(text, now);
}

std::optional<Condition> read_condition(std::string_view text) {
  const std::string words = spaced_words(plain_wording(text));
  if (words.size() == 1) return std::nullopt;
  if (value_words(ValueWord::kNew).hold(replace_all(words, " ", ""))) return Condition::kNew;
  if (says(ValueWord::kRefurbished, words)) return Condition::kRefurbished;
  return says(ValueWord::kUsed, words) ? Condition::kUsed : Condition::kUnknown;
}

bool means_collection_only(std::string_view text) {
  const std::string words = spaced_words(clip(text, kNameBytesMax));
  const Phrases& collection = value_words(ValueWord::kCollection);
  if (collection.found_in(words)) {
    if (value_words(ValueWord::kOnly).found_in(words) || value_words(ValueWord::kNoDelivery).found_in(words))
      return true;
    return collection.hold(name_key(words));
  }
  return value_words(ValueWord::kNoDelivery).hold(replace_all(words, " ", ""));
}

void read_remarks_in_title(Offer& offer) {
  const bool is_open = offer.availability == Availability::kUnknown || offer.availability == Availability::kInStock;
  const std::string words = spaced_words(offer.title);
  // A game "with pre-order bonus" may have been out for years.
  if (is_open && value_words(ValueWord::kPreorderInTitle).found_in(words) && !contains(words, " bonus "))
    offer.availability = Availability::kPreorder;
  // Other words count only as a remark of their own, since "Sold Out" may be the name of a record.
  const auto starts_remark = [](char c) {
    return c == '(' || c == ')' || c == '[' || c == ']' || c == '*' || c == '|';
  };
  if (std::ranges::none_of(offer.title, starts_remark) && !contains(offer.title, " - ")) return;
  const std::string title = replace_all(offer.title, " - ", "|");
  const auto parts = split_any(title, "()[]*|");
  for (const std::string_view part : parts) {
    const std::string key = name_key(part);
    const std::string part_words = spaced_words(part);
    if (parts.size() == 1 || key.size() < 6) continue;
    if (is_open && value_words(ValueWord::kSoldOut).hold(key)) offer.availability = Availability::kOutOfStock;
    if (is_open && value_words(ValueWord::kPreorder).hold(key)) offer.availability = Availability::kPreorder;
    const bool is_remark =
        std::ranges::count(part_words, ' ') <= 5 && value_words(ValueWord::kOnly).found_in(part_words);
    if (is_remark && means_collection_only(part)) offer.collection_only = true;
  }
}

}  // namespace pb
