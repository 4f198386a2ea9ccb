#include "common/domain/money/country_currency.h"

#include <unicode/ucurr.h>

#include "common/infra/base/text.h"

namespace pb {

std::optional<Currency> currency_of_country(std::string_view country) {
  if (country.empty()) return std::nullopt;
  std::array<UChar, 4> code{};
  UErrorCode status = U_ZERO_ERROR;
  if (ucurr_forLocale(cat("und_", country).c_str(), code.data(), code.size(), &status) != 3) return std::nullopt;
  return Currency::parse(std::string(code.begin(), code.begin() + 3));
}

}  // namespace pb
