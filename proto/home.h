#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::wire {

// The index of a retailer's home broker. `name_of(index)` gives the name that a broker reports, or nothing for one that
// cannot be the home. Every process picks the same one without conferring, in whatever order it lists the brokers, and
// losing a broker moves only that broker's retailers (rendezvous hashing).
template <typename NameOf>
std::optional<std::size_t> home_broker(std::string_view retailer, std::size_t brokers, const NameOf& name_of) {
  std::optional<std::size_t> home;
  std::uint64_t heaviest = 0;
  for (std::size_t index = 0; index < brokers; ++index) {
    const std::optional<std::string_view> name = name_of(index);
    if (!name) continue;
    const std::uint64_t weight = stable_hash(cat(*name, '/', retailer));
    if (home && weight <= heaviest) continue;
    home = index;
    heaviest = weight;
  }
  return home;
}

}  // namespace pb::wire
