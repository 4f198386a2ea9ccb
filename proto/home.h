#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::wire {

// The index of a retailer's home among the brokers that are `eligible`. Every process picks the same one without
// conferring, and losing a broker moves only that broker's retailers (rendezvous hashing).
template <typename Eligible>
std::optional<std::size_t> home_broker(std::string_view retailer, std::size_t brokers, const Eligible& eligible) {
  std::optional<std::size_t> home;
  const auto weight = [&](std::size_t index) { return stable_hash(cat(index, '/', retailer)); };
  for (std::size_t index = 0; index < brokers; ++index) {
    if (eligible(index) && (!home || weight(index) > weight(*home))) home = index;
  }
  return home;
}

}  // namespace pb::wire
