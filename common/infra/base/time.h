#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pb {

using namespace std::chrono_literals;

// Deadlines use the monotonic clock, and cross processes as milliseconds left.
using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Duration = Clock::duration;
using Millis = std::chrono::milliseconds;
using Seconds = std::chrono::seconds;

// When a price was seen, and when a sale runs.
using UtcTime = std::chrono::sys_seconds;

inline Millis to_millis(Duration duration) { return std::chrono::duration_cast<Millis>(duration); }
inline UtcTime utc_now() { return std::chrono::floor<Seconds>(std::chrono::system_clock::now()); }

// 2027-01-05T10:00:00Z
std::string format_utc(UtcTime time);

// Which second a date without a time stands for.
enum class DayEdge : std::uint8_t { kStart, kEnd };

// Reads ISO 8601, and dates as people type them (31.12.2027, 12/31/2027) unless day and month could be swapped.
// A time without a zone is UTC.
std::optional<UtcTime> parse_time(std::string_view text, DayEdge edge = DayEdge::kStart);

}  // namespace pb
