#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "common/infra/base/enum_names.h"

// Structured logs on standard error: a fixed message, and named values that are escaped. Any thread may log, and none
// is ever blocked by it: while nobody reads standard error, lines are dropped.
namespace pb::log {

enum class Level : std::uint8_t { kDebug, kInfo, kWarning, kError };
inline constexpr auto kLevelNames = enum_names<Level>("debug", "info", "warning", "error");

enum class Format : std::uint8_t { kText, kJson };
inline constexpr auto kFormatNames = enum_names<Format>("text", "json");

struct Options {
  Level level = Level::kInfo;
  Format format = Format::kText;
};

using Fields = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// Call before any thread starts.
void configure(std::string service, const Options& options);
// At any time.
void set_level(Level level);

bool enabled(Level level);
void write(Level level, std::string_view message, Fields fields);
std::uint64_t dropped_lines();

inline void debug(std::string_view message, Fields fields = {}) { write(Level::kDebug, message, fields); }
inline void info(std::string_view message, Fields fields = {}) { write(Level::kInfo, message, fields); }
inline void warning(std::string_view message, Fields fields = {}) { write(Level::kWarning, message, fields); }
inline void error(std::string_view message, Fields fields = {}) { write(Level::kError, message, fields); }

}  // namespace pb::log
