#pragma once

#include <cstdint>
#include <span>

#include "common/domain/offer/filter.h"
#include "common/infra/base/embedded_file.h"

// The words that tell of contents. data/words.txt lists them and explains each section.
namespace pb::measure {

enum class Tag : std::uint8_t {
  kTimes,
  kPack,
  kPackSuffix,
  kTwin,
  kMultipack,
  kOf,
  kEach,
  kCount,
  kPieces,
  kLightPieces,
  kContainers,
  kFluid,
  kRatingBefore,
  kRatingAfter,
  kLimit,
  kDrained,
  kNutrient,
  kNoCountBefore,
  kNoCountAfter,
  kVessel,
  kLoadRated,
  kHardware,
  kDevice,
  kConsumable,
  kSoldByLength,
  kSoldByGram,
};

class Tags {
 public:
  bool has(Tag tag) const { return (bits_ & bit(tag)) != 0; }
  void add(Tag tag) { bits_ |= bit(tag); }
  void add(Tags other) { bits_ |= other.bits_; }

 private:
  static std::uint32_t bit(Tag tag) { return 1U << static_cast<unsigned>(tag); }

  std::uint32_t bits_ = 0;
};

// A unit as titles write it, and its size in kilograms, litres or metres.
struct Unit {
  MeasureUnit base = MeasureUnit::kKilogram;
  Decimal size;
  // The same as `size`, except for the pint.
  Decimal american_size;
  bool metric = true;
};

struct Word {
  Tags tags;
  const Unit* unit = nullptr;
};

// Hashes a word while it is scanned, ignoring the case of ASCII and Latin-1 letters.
class WordHash {
 public:
  void add(char c) {
    constexpr unsigned char kLatin1Lead = 0xc3;
    const auto byte = static_cast<unsigned char>(c);
    const bool has_case = byte < 0x80 || previous_ == kLatin1Lead;
    value_ = (value_ ^ (has_case ? byte | 0x20U : byte)) * 0x100000001b3U;
    previous_ = byte;
  }
  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xcbf29ce484222325U;
  unsigned char previous_ = 0;
};

// A word that is not listed has no tags and no unit.
Word find_word(WordHash hash);

}  // namespace pb::measure

namespace pb {
// The files of data/.
std::span<const EmbeddedFile> measure_data();
}  // namespace pb
