#pragma once

#include <cstddef>
#include <cstdint>

// Every fixed ceiling. docs/operations.md lists them for users.
namespace pb {

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;

// A search.
inline constexpr std::size_t kQueryBytesMax = 1000;
inline constexpr std::int64_t kQuantityMax = 1'000'000'000;
inline constexpr std::size_t kListLengthMax = 200;
inline constexpr std::size_t kFilterWordsMax = 50;
inline constexpr std::size_t kHttpHeaderBytesMax = 16 * kKiB;
inline constexpr std::size_t kHttpBodyBytesMax = 1 * kMiB;

// An offer.
inline constexpr std::size_t kTitleBytesMax = 1000;
inline constexpr std::size_t kNameBytesMax = 200;
inline constexpr std::size_t kUrlBytesMax = 2 * kKiB;
inline constexpr std::size_t kPriceTextBytesMax = 200;
inline constexpr std::size_t kBreaksMax = 50;
inline constexpr std::size_t kShippingRatesMax = 250;

// The wire.
inline constexpr std::size_t kOffersPerReplyMax = 500;
inline constexpr std::size_t kDetailBytesMax = 500;
inline constexpr std::size_t kFrameBytesMax = 4 * kMiB;
inline constexpr std::size_t kRetailersMax = 2000;
inline constexpr std::int64_t kDurationMsMax = 30LL * 24 * 3600 * 1000;

// What retailers send.
inline constexpr std::size_t kNestingMax = 128;
inline constexpr std::size_t kReplyBytesMax = 16 * kMiB;
// Of one retailer's large replies together, in one worker.
inline constexpr std::size_t kReplyBytesInFlightMax = 128 * kMiB;
inline constexpr std::size_t kTagAttributesMax = 256;
// Chromium's tabs in one worker, and the requests of one page in it.
inline constexpr std::size_t kTabsMax = 4;
inline constexpr std::size_t kPageCallsMax = 200;
inline constexpr std::size_t kFeedBytesMax = 2048 * kMiB;
inline constexpr std::size_t kUnpackedBytesMax = 4000 * kMiB;
inline constexpr std::size_t kPackingRatioMax = 500;
inline constexpr std::size_t kRowBytesMax = 4 * kMiB;
inline constexpr std::size_t kColumnsMax = 2000;
inline constexpr std::size_t kFeedRowsMax = 20'000'000;
inline constexpr std::size_t kOverrideRowsMax = 200'000;
inline constexpr std::size_t kSqlRowsMax = 10'000;
inline constexpr std::size_t kRejectionsKeptMax = 10'000;

static_assert(kOffersPerReplyMax * (kTitleBytesMax + 2 * kUrlBytesMax + 6 * kNameBytesMax) < kFrameBytesMax);
static_assert(kRetailersMax * (kDetailBytesMax + 2 * kNameBytesMax) < kFrameBytesMax);
static_assert(kListLengthMax <= kOffersPerReplyMax);

}  // namespace pb
