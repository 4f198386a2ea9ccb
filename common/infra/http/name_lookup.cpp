#include "common/infra/http/name_lookup.h"

#include <netdb.h>

#include <array>
#include <thread>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"

namespace pb::http {
namespace {

NameLookup::Addresses look_up(const std::string& host) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int status = getaddrinfo(host.c_str(), nullptr, &wanted, &first); status != 0)
    return Error{cat("cannot look up ", quote(host), ": ", gai_strerror(status))};
  const Handle<addrinfo, freeaddrinfo> owner(first);
  std::vector<std::string> addresses;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    std::array<char, NI_MAXHOST> address{};
    getnameinfo(each->ai_addr, each->ai_addrlen, address.data(), address.size(), nullptr, 0, NI_NUMERICHOST);
    addresses.emplace_back(address.data());
  }
  return addresses;
}

}  // namespace

NameLookup::NameLookup(std::string host) {
  std::packaged_task<Addresses()> task([host = std::move(host)] { return look_up(host); });
  answer_ = task.get_future().share();
  std::thread(std::move(task)).detach();
}

}  // namespace pb::http
