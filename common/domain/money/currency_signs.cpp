#include "common/domain/money/currency_signs.h"

#include <map>
#include <string>

#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

constexpr std::size_t kSignBytesMax = 12;

// Each row is "signs = currencies". A lone or starred currency is meant unless another of the row is expected.
constexpr std::string_view kSigns =
    "$ = *USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP JMD TTD BSD BBD FJD NAD XCD BND;"
    "€ euro euros евро = EUR; £ = *GBP EGP GIP LBP SYP; ¥ = JPY CNY; 円 = JPY; 元 = *CNY TWD HKD; rmb = CNY;"
    "us$ u$s $us = USD; c$ = *CAD NIO; ca$ can$ cdn$ = CAD; a$ au$ = AUD; nz$ = NZD; s$ sg$ = SGD; hk$ = HKD;"
    "nt$ = TWD; mx$ mex$ = MXN; r$ = BRL; rd$ = DOP; kr = SEK NOK DKK ISK; fr sfr = CHF; zł = PLN; kč = CZK;"
    "ft = HUF; lei = *RON MDL; лв = BGN; kn = HRK; din дин = RSD; ₽ руб рублей рубля р = *RUB BYN; ₴ грн = UAH;"
    "₸ тг = KZT; ₺ tl = TRY; ₪ = ILS; ₹ = INR; rs = INR PKR LKR NPR MUR; ₩ 원 = KRW; ₫ vnđ = VND; ฿ บาท = THB;"
    "rp = IDR; rm = MYR; ₱ = PHP; ₦ = NGN; ₾ = GEL; ₼ = AZN; ৳ = BDT; ksh = KES; ر.س = SAR; د.إ = AED; s/ = PEN";

// Signs and codes that are also words or units, and so count only where that currency is expected.
constexpr std::string_view kDoubtfulSigns = "r = ZAR; p = RUB; đ = VND; ft = HUF; din = RSD; fr = CHF; kn = HRK";
constexpr std::string_view kCodesThatAreWords = "all top cup try pen mop gel bob sos mad bam std esp dem";

using Table = std::map<std::string, std::string_view, std::less<>>;

Table table_of(std::string_view rows) {
  Table table;
  for (const std::string_view row : split(rows, ';')) {
    const auto sides = split(row, '=');
    for (const std::string_view sign : split(sides[0], ' ')) table[fold(sign)] = sides[1];
  }
  return table;
}

std::string_view currencies_of(std::string_view sign, std::optional<Currency> expected) {
  static const Table signs = table_of(kSigns);
  static const Table doubtful = table_of(kDoubtfulSigns);
  if (const auto found = doubtful.find(sign);
      found != doubtful.end() && expected && found->second == expected->code()) {
    return found->second;
  }
  const auto found = signs.find(sign);
  return found == signs.end() ? std::string_view{} : found->second;
}

bool is_sign(std::string_view text, std::optional<Currency> expected) {
  if (const auto currency = Currency::parse(text)) return currency == expected || !contains(kCodesThatAreWords, text);
  return !currencies_of(text, expected).empty();
}

// Whether cutting `text` at `at` would split a word or a character.
bool splits_word(std::string_view text, std::size_t at) {
  if (at == 0 || at == text.size()) return false;
  if (clip(text, at).size() != at) return true;
  const auto is_spaced_letter = [&](std::size_t start) {
    const char32_t character = next_character(text, start);
    return is_word_character(character) && !is_unspaced(character);
  };
  return is_spaced_letter(clip(text, at - 1).size()) && is_spaced_letter(at);
}

}  // namespace

std::string_view leading_currency_sign(std::string_view folded, std::optional<Currency> expected) {
  for (std::size_t size = std::min(folded.size(), kSignBytesMax); size > 0; --size) {
    if (!splits_word(folded, size) && is_sign(folded.substr(0, size), expected)) return folded.substr(0, size);
  }
  return {};
}

std::string_view trailing_currency_sign(std::string_view folded, std::optional<Currency> expected) {
  for (std::size_t at = folded.size() - std::min(folded.size(), kSignBytesMax); at < folded.size(); ++at) {
    if (!splits_word(folded, at) && is_sign(folded.substr(at), expected)) return folded.substr(at);
  }
  return {};
}

Result<Currency> currency_of_sign(std::string_view sign, std::optional<Currency> expected) {
  if (const auto currency = Currency::parse(sign)) return *currency;
  const std::string_view options = currencies_of(fold(sign), expected);
  if (options.empty()) return Error{cat(quote(sign), " is not a known currency")};
  if (expected && contains(options, expected->code())) return *expected;
  const auto usual = Currency::parse(options.starts_with('*') ? options.substr(1, 3) : options);
  if (usual) return *usual;
  return Error{cat(quote(sign), " can mean ", replace_all(options, " ", " or "), "; set `currency`")};
}

}  // namespace pb
