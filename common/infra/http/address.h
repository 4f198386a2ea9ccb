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

// The addresses that a request may connect to.
struct Reach {
  // It follows a link or redirect from a public site, which must not lead into the operator's network.
  bool public_only = false;
  // It holds a secret and is not encrypted, so it must not leave the operator's network.
  bool private_only = false;

  // Why the numeric address is refused; empty if it is not.
  std::string_view objection_to(const std::string& address) const;
};

}  // namespace pb::http
