#include "services/worker/page/label.h"

#include <algorithm>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {
namespace {

// A label in an element of its own has at most so many words that no list knows. With more, it is a title or a remark.
constexpr std::size_t kStrayWordsMax = 2;

bool is_filler(const std::string& word) {
  const std::string key = name_key(word);
  return all_digits(word) || price_words(PriceWord::kLink).hold(key) || price_words(PriceWord::kLabel).hold(key) ||
         price_words(PriceWord::kFrom).hold(key) || cue_phrases(Cue::kFiller).hold(key);
}

// The same for a phrase after the amount.
bool follows_amount(const Phrases& phrases, std::string_view words) {
  while (words.size() > 1 && !phrases.start(words)) {
    const std::size_t next = words.find(' ', 1);
    // A phrase may be the end of a compound word.
    if (phrases.end(words.substr(0, next + 1))) return true;
    const std::string word(trim(words.substr(0, next)));
    if (all_digits(word) || is_one_of(word, {"or", "and", "oder", "ou", "o"}) || !is_filler(word)) return false;
    words = words.substr(next);
  }
  return words.size() > 1;
}

// The label's words with "x" and "×" set apart, and without words such as "instalments".
std::string words_with_times(const Label& label) {
  const std::string text = replace_all(to_lower(label.text), "×", "x");
  std::string apart;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_times =
        text[at] == 'x' && (at == 0 || !is_letter(text[at - 1])) && (at + 1 == text.size() || !is_letter(text[at + 1]));
    apart += is_times ? " x " : text.substr(at, 1);
  }
  return price_words(PriceWord::kInstalment).replaced_in(spaced_words(apart), "");
}

// "12x de", but not "12 x 330 ml".
bool ends_with_payments(const Label& label) {
  if (payments_in(label) <= 1) return false;
  const std::string words = words_with_times(label);
  const std::size_t times = words.rfind(" x ");
  return label.unknown_words() <= 3 &&
         std::ranges::all_of(split_any(std::string_view(words).substr(times + 3), " "),
                             [](std::string_view word) { return !has_digit(word) && is_filler(std::string(word)); });
}

// "/kg", "a month", "x 12 months"
PriceRole rate_by_label_after(const Label& label, std::string_view text) {
  using enum PriceRole;
  const bool is_per =
      text.starts_with('/') || text.starts_with("p/") || price_words(PriceWord::kPer).start(label.words);
  if (is_per && (follows_amount(price_words(PriceWord::kMeasure), label.words) || states_measure(clip(text, 12))))
    return kPerMeasure;
  // With a number of its own, "monthly €20" is another amount.
  if (follows_amount(price_words(PriceWord::kInstalment), label.words) &&
      (is_per || label.is_attached || (!has_digit(text) && label.unknown_words() == 0))) {
    return kInstalment;
  }
  const bool is_times = (text.starts_with('x') || text.starts_with("×")) && has_digit(clip(text, 4));
  return is_times && label.has(PriceWord::kInstalment) ? kInstalment : kPrice;
}

// For a label before the amount that names a saving or a charge for delivery.
PriceRole role_as_saving_or_charge(const Label& label, bool is_included) {
  using enum PriceRole;
  const bool is_charge = label.leads_to_amount(price_words(PriceWord::kDelivery)) && !is_included;
  // "Save 20%" says all that it has to say, and "discount price" is a price.
  const bool is_saving = label.leads_to_amount(cue_phrases(Cue::kSaving)) && !label.has(Cue::kPriceClass) &&
                         stray_words(label, Cue::kSaving) <= kStrayWordsMax;
  if (!is_charge && !is_saving) return kPrice;
  return label.is_attached && !contains(label.text, "%") ? kOther : kPerhapsOther;
}

}  // namespace

Label::Label(std::string_view written, bool attached)
    : text(trim(written)), words(spaced_words(text)), is_attached(attached), telling_bytes_(words.size()) {
  while (telling_bytes_ > 1) {
    const std::size_t start = words.rfind(' ', telling_bytes_ - 2) + 1;
    if (!is_filler(words.substr(start, telling_bytes_ - 1 - start))) break;
    telling_bytes_ = start;
  }
}

bool Label::leads_to_amount(const Phrases& phrases) const {
  std::string_view rest = words;
  while (rest.size() > 1 && rest.size() >= telling_bytes_) {
    const std::size_t last = rest.rfind(' ', rest.size() - 2);
    // A phrase may be the start of a compound word.
    if (phrases.end(rest) || phrases.start(rest.substr(last))) return true;
    rest = rest.substr(0, last + 1);
  }
  return false;
}

std::size_t Label::unknown_words() const {
  if (!unknown_words_) unknown_words_ = split_any(unknown_price_words(words), " ").size();
  return *unknown_words_;
}

std::int64_t payments_in(const Label& label) {
  if (!has_digit(label.text)) return 0;
  const std::string words = words_with_times(label);
  const auto list = split_any(words, " ");
  for (std::size_t at = 0; at + 1 < list.size(); ++at) {
    if (list[at] != "x" && list[at + 1] != "x") continue;
    const std::string_view count = list[list[at] == "x" ? at + 1 : at];
    if (count.size() <= 2 && all_digits(count)) return Decimal::parse(count).value().to_integer().value();
  }
  return 0;
}

std::size_t stray_words(const Label& label, Cue cue) {
  if (label.is_attached || split_any(label.words, " ").size() == 1) return 0;
  const std::string rest = unknown_price_words(cue_phrases(cue).replaced_in(label.words, ""));
  return static_cast<std::size_t>(
      std::ranges::count_if(split_any(rest, " "), [](std::string_view word) { return !is_filler(std::string(word)); }));
}

PriceRole role_by_label_before(const Label& label) {
  using enum PriceRole;
  if (label.words.size() == 1) return kPrice;
  const auto leads = [&](Cue cue) {
    return label.leads_to_amount(cue_phrases(cue)) && stray_words(label, cue) <= kStrayWordsMax;
  };
  const auto unless_stray = [&](Cue cue, PriceRole role) {
    return stray_words(label, cue) == 0 ? role : kPerhapsOther;
  };
  if (leads(Cue::kPlainPrice)) return kPrice;
  if (leads(Cue::kBid)) return unless_stray(Cue::kBid, kBid);
  if (label.is_attached && ends_with_payments(label)) return kInstalment;
  if (leads(Cue::kRate)) return unless_stray(Cue::kRate, kInstalment);
  // "Incl. deposit" and "free delivery" speak of the price, while "free delivery over" names another amount.
  if (leads(Cue::kThreshold) && (label.is_attached || label.has(Cue::kFree))) return kOther;
  const bool is_included = label.has(PriceWord::kWith) && !label.has(PriceWord::kWithout);
  if (leads(Cue::kDeposit)) return is_included ? kPrice : unless_stray(Cue::kDeposit, kDeposit);
  if (leads(Cue::kWorth)) return unless_stray(Cue::kWorth, kOther);
  if (label.has(Cue::kFree))
    return label.is_attached && label.has(PriceWord::kDelivery) && label.leads_to_amount(price_words(PriceWord::kFrom))
               ? kOther
               : kPrice;
  if (leads(Cue::kCondition) || (label.is_attached && label.has(Cue::kCondition)))
    return label.is_attached || label.has(Cue::kPriceClass) ? kConditional : kPerhapsConditional;
  if (label.has(Cue::kSubscription)) return label.is_attached ? kConditional : kPerhapsConditional;
  return leads(Cue::kUnitPrice) ? kPerMeasure : role_as_saving_or_charge(label, is_included);
}

PriceRole role_by_label_after(const Label& label) {
  using enum PriceRole;
  if (label.words.size() == 1 || label.text.ends_with(':')) return kPrice;
  const auto follows = [&](Cue cue) { return follows_amount(cue_phrases(cue), label.words); };
  const std::string_view text = std::string_view(label.text).substr(label.text.starts_with('(') ? 1 : 0);
  if (const PriceRole rate = rate_by_label_after(label, text); rate != kPrice) return rate;

  if (label.has(Cue::kBidCount) && label.unknown_words() <= kStrayWordsMax + 1) return kBid;
  if (follows(Cue::kPlainPrice) || text.starts_with('+') || (has_digit(text) && !label.is_attached)) return kPrice;
  const bool is_sure = label.is_attached;
  if (follows(Cue::kBid) && is_sure) return kBid;
  if (follows(Cue::kDeposit) && !label.has(PriceWord::kWith))
    return is_sure || label.unknown_words() == 0 || !contains(text, " ") ? kDeposit : kPerhapsOther;
  if (follows(Cue::kCondition) || follows(Cue::kSubscription)) return is_sure ? kConditional : kPerhapsConditional;
  const bool is_charge = price_words(PriceWord::kDelivery).start(label.words) && label.unknown_words() == 0 &&
                         !label.has(PriceWord::kWith);
  if (is_charge || (follows(Cue::kWorth) && !label.has(Cue::kPlainPrice)) ||
      follows_amount(price_words(PriceWord::kOtherAmountAfter), label.words) || follows(Cue::kSavingAfter)) {
    return is_sure ? kOther : kPerhapsOther;
  }
  return kPrice;
}

std::optional<bool> tax_by_label(const Label& label) {
  if (label.words.size() == 1) return std::nullopt;
  std::optional<bool> said = says_tax_is_included(label.text);
  if (!said && label.has(Cue::kWithoutTax) && !label.has(PriceWord::kWith)) said = false;
  if (!said || label.has(PriceWord::kTax) || !is_ascii(label.words[1])) return said;
  // "Net weight" is not about tax.
  const bool is_about_price = split_any(label.words, " ").size() == 1 ||
                              label.unknown_words() <= (label.has(Cue::kPriceClass) ? 1U : 0U) ||
                              cue_phrases(Cue::kWithoutTax).hold(name_key(label.words));
  return is_about_price ? said : std::nullopt;
}

}  // namespace pb::worker
