#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "common/domain/money/decimal.h"

namespace pb {

// An ISO 4217 currency.
class Currency {
 public:
  // For codes written in the program.
  consteval explicit Currency(const char* code) : code_{code[0], code[1], code[2]} {}

  // Takes any letter case.
  static std::optional<Currency> parse(std::string_view code);

  std::string_view code() const { return {code_.data(), code_.size()}; }
  // Decimals of the minor unit.
  int digits() const;

  bool operator==(const Currency&) const = default;

 private:
  explicit Currency(std::array<char, 3> code) : code_(code) {}

  std::array<char, 3> code_;
};

inline constexpr Currency kEuro("EUR");
inline constexpr Currency kUsDollar("USD");

struct Money {
  Decimal amount;
  Currency currency = kUsDollar;

  // "189.00", "0.087", "15998"
  std::string amount_text() const { return amount.to_string(currency.digits()); }
  // "189.00 EUR"
  std::string to_string() const;

  bool operator==(const Money&) const = default;
};

}  // namespace pb
