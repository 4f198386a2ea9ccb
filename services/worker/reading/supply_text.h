#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/domain/offer/offer.h"
#include "services/worker/reading/record.h"

// How people write stock and packs.
namespace pb::worker {

struct Stock {
  // Unknown if the text means nothing.
  Availability availability = Availability::kUnknown;
  // The most that there can be: 4 for "<5", 2 for "only 2 left", and nothing for ">10".
  std::optional<std::int64_t> count;
};

Stock read_stock(const Cell& cell, std::optional<UtcTime> now);

struct Pack {
  std::int64_t count = 1;
  // It names what holds the pieces, as "case of 6" does.
  bool has_container = false;
  // "6 x 330 ml", "500 g"; empty if it states no measure.
  std::string contents;
};

// "6", "case of 6", "6er Pack", "dozen", "6 x 330 ml". Nothing if the count is unclear.
std::optional<Pack> read_pack(const Cell& cell);

}  // namespace pb::worker
