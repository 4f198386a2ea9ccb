#include "common/infra/base/time.h"

#include <array>
#include <ctime>

#include "common/infra/base/text.h"

namespace pb {
namespace {

namespace chrono = std::chrono;

// Each `take` consumes the start of `text` if it fits.
bool take(std::string_view& text, std::string_view any_of) {
  if (text.empty() || any_of.find(text.front()) == std::string::npos) return false;
  text.remove_prefix(1);
  return true;
}

int take_number(std::string_view& text, std::size_t digits_max) {
  int value = -1;
  for (; digits_max > 0 && !text.empty() && is_digit(text.front()); --digits_max, text.remove_prefix(1)) {
    value = std::max(value, 0) * 10 + (text.front() - '0');
  }
  return value;
}

std::optional<chrono::sys_days> take_date(std::string_view& text) {
  const int first = take_number(text, 4);
  const bool dotted = text.starts_with('.');
  if (first < 0 || !take(text, "-./")) return std::nullopt;
  int month = take_number(text, 2);
  if (month < 0 || !take(text, "-./")) return std::nullopt;
  int day = take_number(text, 4);
  int year = first;
  if (first < 100) {
    year = day;
    day = first;
    if (!dotted && day <= 12 && month <= 12 && day != month) return std::nullopt;
    if (month > 12) std::swap(day, month);
  }
  if (year < 1000 || day < 1 || day > 31) return std::nullopt;
  const chrono::year_month_day date = chrono::year(year) / month / day;
  return date.ok() ? std::optional<chrono::sys_days>(date) : std::nullopt;
}

std::optional<Seconds> take_time_of_day(std::string_view& text) {
  int hour = take_number(text, 2);
  const int minute = take(text, ":") ? take_number(text, 2) : -1;
  const int second = take(text, ":") ? take_number(text, 2) : 0;
  if (take(text, ".,")) take_number(text, 9);
  text = trim(text);
  if (const std::string half = to_lower(text.substr(0, 2)); half == "am" || half == "pm") {
    hour = hour % 12 + (half == "pm" ? 12 : 0);
    text = trim(text.substr(2));
  }
  if (hour < 0 || hour > 24 || minute < 0 || minute > 59 || second < 0 || second > 60) return std::nullopt;
  return chrono::hours(hour) + chrono::minutes(minute) + Seconds(second);
}

std::optional<Seconds> zone_offset(std::string_view text) {
  if (is_one_of(to_upper(text), {"", "Z", "UTC", "GMT"})) return Seconds(0);
  const int sign = text.starts_with('-') ? -1 : 1;
  if (!take(text, "+-")) return std::nullopt;
  const int hours = take_number(text, 2);
  take(text, ":");
  const int minutes = std::max(take_number(text, 2), 0);
  if (hours < 0 || hours > 14 || minutes > 59 || !text.empty()) return std::nullopt;
  return sign * (chrono::hours(hours) + chrono::minutes(minutes));
}

}  // namespace

std::string format_utc(UtcTime time) {
  // Most offers of a result share their second.
  thread_local std::optional<UtcTime> last_time;
  thread_local std::array<char, 32> text{};
  if (time != last_time) {
    const std::time_t seconds = time.time_since_epoch().count();
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    if (std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts) == 0) return {};
    last_time = time;
  }
  return text.data();
}

std::optional<UtcTime> parse_time(std::string_view text, DayEdge edge) {
  text = trim(text);
  const auto date = take_date(text);
  if (!date) return std::nullopt;
  if (text.empty()) return *date + (edge == DayEdge::kEnd ? 24h - 1s : 0s);
  if (!take(text, "Tt ")) return std::nullopt;
  const auto time_of_day = take_time_of_day(text);
  const auto offset = zone_offset(text);
  if (!time_of_day || !offset) return std::nullopt;
  return *date + *time_of_day - *offset;
}

}  // namespace pb
