#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pb {

// An exact decimal of up to 38 digits. Arithmetic never rounds; what does not fit throws std::overflow_error.
class Decimal {
 public:
  constexpr Decimal() = default;
  constexpr explicit Decimal(std::int64_t whole) : units_(whole) {}

  // A number as JSON writes it: "-12.50", "1e3".
  static std::optional<Decimal> parse(std::string_view text);

  // With every decimal that it has, and at least `decimals_min`.
  std::string to_string(int decimals_min = 0) const;
  // Nothing if it has decimals or does not fit.
  std::optional<std::int64_t> to_integer() const;
  // For choosing what to look at first, never for a price.
  double approximate() const;
  // Equal for equal numbers.
  std::uint64_t digest() const { return static_cast<std::uint64_t>(units_) * 64 + static_cast<std::uint64_t>(scale_); }

  bool is_zero() const { return units_ == 0; }
  bool is_positive() const { return units_ > 0; }
  bool is_negative() const { return units_ < 0; }

  // Halves round away from zero.
  Decimal rounded(int decimals) const;
  // Rounded once, likewise. The divisor must not be zero.
  Decimal divided_by(const Decimal& divisor, int decimals) const;
  // Divided by ten to the power of `places`.
  Decimal shifted(int places) const { return {units_, scale_ + places}; }

  friend Decimal operator+(const Decimal& a, const Decimal& b);
  friend Decimal operator-(const Decimal& a, const Decimal& b);
  friend Decimal operator*(const Decimal& a, const Decimal& b);
  friend std::strong_ordering operator<=>(const Decimal& a, const Decimal& b);
  friend bool operator==(const Decimal& a, const Decimal& b) = default;

 private:
  // With its usual alignment of 16, padding would be half of every optional amount.
  using Units [[gnu::aligned(4)]] = __int128_t;

  // Strips trailing zeros, so that equal numbers have equal members.
  Decimal(Units units, int scale);

  Units units_ = 0;
  int scale_ = 0;
};

}  // namespace pb
