#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace pb {

// A data file compiled into the executable by pb_embed in CMake.
struct EmbeddedFile {
  std::string_view name;
  std::string_view content;
};

inline std::optional<std::string_view> find_embedded(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.content;
  }
  return std::nullopt;
}

}  // namespace pb
