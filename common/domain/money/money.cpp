#include "common/domain/money/money.h"

#include <unicode/ucurr.h>

#include <vector>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"

namespace pb {
namespace {

constexpr std::size_t kCodes = std::size_t{26} * 26 * 26;
constexpr std::int8_t kNoCurrency = -1;

std::size_t index_of(std::string_view code) {
  const auto letter = [&](std::size_t i) { return static_cast<std::size_t>(code[i] - 'A'); };
  return (letter(0) * 26 + letter(1)) * 26 + letter(2);
}

// ICU knows the codes, but its decimals follow custom rather than ISO 4217.
const std::vector<std::int8_t>& digits_by_code() {
  static const auto table = [] {
    std::vector<std::int8_t> digits(kCodes, kNoCurrency);
    const auto set = [&](std::string_view codes, std::int8_t value) {
      for (const std::string_view code : split(codes, ' ')) digits[index_of(code)] = value;
    };
    UErrorCode status = U_ZERO_ERROR;
    const Handle<UEnumeration, uenum_close> known(ucurr_openISOCurrencies(UCURR_COMMON, &status));
    while (const char* code = uenum_next(known.get(), nullptr, &status)) set(code, 2);
    set("SLE VED XCG ZWG", 2);
    set("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF", 0);
    set("BHD IQD JOD KWD LYD OMR TND", 3);
    set("CLF UYW", 4);
    return digits;
  }();
  return table;
}

}  // namespace

std::optional<Currency> Currency::parse(std::string_view code) {
  if (code.size() != 3 || !std::ranges::all_of(code, is_letter)) return std::nullopt;
  const Currency upper(std::array{to_upper(code[0]), to_upper(code[1]), to_upper(code[2])});
  return upper.digits() == kNoCurrency ? std::nullopt : std::optional(upper);
}

int Currency::digits() const { return digits_by_code()[index_of(code())]; }

std::string Money::to_string() const { return cat(amount_text(), ' ', currency.code()); }

}  // namespace pb
