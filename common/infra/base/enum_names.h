#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace pb {

// The public spelling of each value of an enum, in the enum's order.
template <typename Enum, std::size_t N>
struct EnumNames {
  std::array<std::string_view, N> all;

  constexpr std::string_view operator[](Enum value) const { return all.at(static_cast<std::size_t>(value)); }

  constexpr std::optional<Enum> find(std::string_view name) const {
    for (std::size_t i = 0; i < N; ++i) {
      if (all[i] == name) return static_cast<Enum>(i);
    }
    return std::nullopt;
  }
};

template <typename Enum, typename... Names>
constexpr auto enum_names(Names... names) {
  return EnumNames<Enum, sizeof...(Names)>{{names...}};
}

}  // namespace pb
