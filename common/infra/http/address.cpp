#include "common/infra/http/address.h"

#include <arpa/inet.h>

#include <array>

#include "common/infra/base/text.h"

namespace pb::http {
namespace {

using Ipv4 = std::array<std::uint8_t, 4>;
using Ipv6 = std::array<std::uint8_t, 16>;

bool is_private(const Ipv4& ip) {
  const int a = ip[0];
  const int b = ip[1];
  return a == 0 || a == 10 || a == 127 || a >= 224 || (a == 100 && b >= 64 && b < 128) || (a == 169 && b == 254) ||
         (a == 172 && b >= 16 && b < 32) || (a == 192 && b == 168) || (a == 192 && b == 0 && ip[2] == 0) ||
         (a == 198 && (b == 18 || b == 19));
}

bool is_private(const Ipv6& ip) {
  const auto starts_with = [&](std::initializer_list<std::uint8_t> prefix) {
    return std::equal(prefix.begin(), prefix.end(), ip.begin());
  };
  // IPv4-mapped, NAT64 and 6to4 addresses lead to the IPv4 address inside them.
  if (starts_with({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff}) || starts_with({0, 0x64, 0xff, 0x9b, 0, 0})) {
    return is_private(Ipv4{ip[12], ip[13], ip[14], ip[15]});
  }
  if (starts_with({0x20, 0x02})) return is_private(Ipv4{ip[2], ip[3], ip[4], ip[5]});
  const bool global_unicast = (ip[0] & 0xE0U) == 0x20;
  const bool teredo = starts_with({0x20, 0x01, 0, 0});
  return !global_unicast || teredo;
}

}  // namespace

std::optional<HostPort> HostPort::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string::npos) return std::nullopt;
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto port = parse_integer(text.substr(colon + 1));
  if (host.empty() || host.find_first_of("/ ") != std::string::npos || !port || *port < 1 || *port > 65535) {
    return std::nullopt;
  }
  return HostPort{std::string(host), static_cast<std::uint16_t>(*port)};
}

std::string HostPort::to_string() const {
  return contains(host, ":") ? cat('[', host, "]:", port) : cat(host, ':', port);
}

bool HostPort::is_loopback() const {
  Ipv4 ip{};
  return host == "localhost" || host == "::1" || (inet_pton(AF_INET, host.c_str(), ip.data()) == 1 && ip[0] == 127);
}

bool is_private_address(const std::string& address) {
  if (Ipv4 ip{}; inet_pton(AF_INET, address.c_str(), ip.data()) == 1) return is_private(ip);
  if (Ipv6 ip{}; inet_pton(AF_INET6, address.c_str(), ip.data()) == 1) return is_private(ip);
  return true;
}

std::string_view Reach::objection_to(const std::string& address) const {
  if (public_only && is_private_address(address)) return "a redirect or link leads to a private address";
  if (private_only && !is_private_address(address))
    return "a secret would go to a public address in plain text; use https, or set `allow_plain_text`";
  return {};
}

}  // namespace pb::http
