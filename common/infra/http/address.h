#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pb::http {

struct HostPort {
  std::string host;
  std::uint16_t port = 0;

  // "127.0.0.1:8080", "[::1]:8080"
  static std::optional<HostPort> parse(std::string_view text);
  std::string to_string() const;
  bool is_loopback() const;
};

// Whether a numeric address is anything but a public one: loopback, private, link-local, multicast or reserved.
// Text that is no address counts as private.
bool is_private_address(const std::string& address);

}  // namespace pb::http
