#include "common/domain/money/decimal.h"

#include <array>
#include <limits>
#include <stdexcept>

#include "common/infra/base/text.h"

namespace pb {
namespace {

using Wide = __int128_t;

constexpr int kDigitsMax = 38;

constexpr auto kPowersOfTen = [] {
  std::array<Wide, kDigitsMax + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

[[noreturn]] void overflow() { throw std::overflow_error("an amount is too large to work out exactly"); }

Wide power_of_ten(int exponent) {
  if (exponent > kDigitsMax) overflow();
  return kPowersOfTen[static_cast<std::size_t>(exponent)];
}

Wide magnitude(Wide value) { return value < 0 ? -value : value; }

Wide times(Wide a, Wide b) {
  Wide product = 0;
  if (__builtin_mul_overflow(a, b, &product)) overflow();
  return product;
}

bool fits_64_bits(Wide value) { return value == static_cast<std::int64_t>(value); }

// Dividing 128 bits is many times slower, and seldom needed.
int last_digit(Wide value) {
  return static_cast<int>(fits_64_bits(value) ? static_cast<std::int64_t>(value) % 10 : value % 10);
}
Wide without_last_digit(Wide value) { return fits_64_bits(value) ? static_cast<std::int64_t>(value) / 10 : value / 10; }

double to_double(Wide value) {
  return fits_64_bits(value) ? static_cast<double>(static_cast<std::int64_t>(value)) : static_cast<double>(value);
}

Wide divide_rounding(Wide dividend, Wide divisor) {
  const Wide quotient = dividend / divisor;
  const Wide remainder = magnitude(dividend - quotient * divisor);
  if (remainder < magnitude(divisor) - remainder) return quotient;
  return quotient + ((dividend < 0) == (divisor < 0) ? 1 : -1);
}

}  // namespace

Decimal::Decimal(Units units, int scale) : units_(units), scale_(scale) {
  for (; scale_ > 0 && last_digit(units_) == 0; --scale_) units_ = without_last_digit(units_);
  if (scale_ > kDigitsMax || units_ >= kPowersOfTen.back() || units_ <= -kPowersOfTen.back()) overflow();
}

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  Wide units = 0;
  int digits = 0;
  int decimals = -1;
  for (; !text.empty() && (is_digit(text[0]) || (text[0] == '.' && decimals < 0)); text.remove_prefix(1)) {
    decimals += text[0] == '.' || decimals >= 0 ? 1 : 0;
    if (text[0] == '.') continue;
    if (++digits > kDigitsMax) return std::nullopt;
    units = units * 10 + (text[0] - '0');
  }
  if (digits == 0) return std::nullopt;
  int scale = std::max(decimals, 0);
  if (!text.empty()) {
    const auto exponent = parse_integer(text.substr(text.substr(1).starts_with('+') ? 2 : 1));
    if ((text[0] != 'e' && text[0] != 'E') || !exponent || *exponent > 99 || *exponent < -99) return std::nullopt;
    scale -= static_cast<int>(*exponent);
  }
  if (scale > kDigitsMax || digits - scale > kDigitsMax) return std::nullopt;
  if (scale < 0) units *= power_of_ten(-scale);
  return Decimal(negative ? -units : units, std::max(scale, 0));
}

std::string Decimal::to_string(int decimals_min) const {
  // Written backwards, with room for a sign, a leading zero and a point.
  std::array<char, kDigitsMax + 3> digits{};
  char* start = digits.end();
  Wide rest = magnitude(units_);
  for (int place = 0; rest != 0 || place <= scale_; ++place, rest = without_last_digit(rest)) {
    if (place == scale_ && std::max(scale_, decimals_min) > 0) *--start = '.';
    *--start = static_cast<char>('0' + last_digit(rest));
  }
  if (is_negative()) *--start = '-';
  std::string text(start, digits.end());
  if (decimals_min > scale_) text.append(static_cast<std::size_t>(decimals_min - scale_), '0');
  return text;
}

std::optional<std::int64_t> Decimal::to_integer() const {
  if (scale_ != 0 || !fits_64_bits(units_)) return std::nullopt;
  return static_cast<std::int64_t>(units_);
}

double Decimal::approximate() const { return to_double(units_) / to_double(power_of_ten(scale_)); }

Decimal Decimal::rounded(int decimals) const {
  if (scale_ <= decimals) return *this;
  return {divide_rounding(units_, power_of_ten(scale_ - decimals)), decimals};
}

Decimal Decimal::divided_by(const Decimal& divisor, int decimals) const {
  if (divisor == Decimal(1)) return rounded(decimals);
  const int shift = decimals + divisor.scale_ - scale_;
  return {divide_rounding(times(units_, power_of_ten(std::max(shift, 0))),
                          times(divisor.units_, power_of_ten(std::max(-shift, 0)))),
          decimals};
}

Decimal operator+(const Decimal& a, const Decimal& b) {
  if (b.is_zero()) return a;
  if (a.is_zero()) return b;
  const int scale = std::max(a.scale_, b.scale_);
  Wide sum = 0;
  if (__builtin_add_overflow(times(a.units_, power_of_ten(scale - a.scale_)),
                             times(b.units_, power_of_ten(scale - b.scale_)), &sum)) {
    overflow();
  }
  return {sum, scale};
}

Decimal operator-(const Decimal& a, const Decimal& b) { return b.is_zero() ? a : a + Decimal(-b.units_, b.scale_); }

Decimal operator*(const Decimal& a, const Decimal& b) {
  if (b == Decimal(1)) return a;
  return {times(a.units_, b.units_), a.scale_ + b.scale_};
}

std::strong_ordering operator<=>(const Decimal& a, const Decimal& b) {
  if (a.scale_ == b.scale_) return a.units_ <=> b.units_;
  if (a.scale_ > b.scale_) return 0 <=> (b <=> a);
  Wide aligned = 0;
  // What overflows when aligned is the larger in magnitude.
  if (__builtin_mul_overflow(a.units_, power_of_ten(b.scale_ - a.scale_), &aligned)) return a.units_ <=> 0;
  return aligned <=> b.units_;
}

}  // namespace pb
