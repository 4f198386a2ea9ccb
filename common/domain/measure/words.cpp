#include "common/domain/measure/words.h"

#include <deque>
#include <vector>

#include "common/infra/base/check.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/text.h"

namespace pb::measure {
namespace {

constexpr auto kTagNames = enum_names<Tag>(
    "times", "pack", "pack suffix", "twin", "multipack", "of", "each", "count", "pieces", "light pieces", "containers",
    "fluid", "rating before", "rating after", "limit", "drained", "nutrient", "no count before", "no count after",
    "vessel", "load rated", "hardware", "device", "consumable", "sold by length", "sold by gram");

// An open-addressed table from a word's hash to its meaning. It is built once and then only read.
class WordTable {
 public:
  WordTable() {
    for (const EmbeddedFile& file : measure_data()) read(file.content);
  }

  Word find(std::uint64_t hash) const { return slots_[place_of(hash)].word; }

 private:
  static constexpr int kPlaceBits = 12;
  static constexpr std::size_t kSlots = std::size_t{1} << kPlaceBits;

  struct Slot {
    std::uint64_t hash = 0;
    Word word;
  };

  std::size_t place_of(std::uint64_t hash) const {
    std::size_t place = (hash * 0x9e3779b97f4a7c15U) >> (64 - kPlaceBits);
    while (slots_[place].hash != hash && slots_[place].hash != 0) place = (place + 1) % kSlots;
    return place;
  }

  void read(std::string_view text) {
    Word section;
    for (const std::string_view line : split_any(text, "\n")) {
      if (line.starts_with('#')) continue;
      if (line.starts_with('[')) {
        section = read_heading(line.substr(1, line.size() - 2));
      } else {
        for (const std::string_view word : split_any(line, " ")) add(word, section);
      }
    }
  }

  // A tag's name, or "metric kg 0.001", or "imperial l 0.568 0.473" where America has its own size.
  Word read_heading(std::string_view heading) {
    Word section;
    if (const auto tag = kTagNames.find(heading)) {
      section.tags.add(*tag);
      return section;
    }
    const auto parts = split_any(heading, " ");
    PB_CHECK(parts.size() >= 3);
    const auto base = kMeasureUnitNames.find(parts[1]);
    const auto size = Decimal::parse(parts[2]);
    const auto american_size = Decimal::parse(parts.back());
    PB_CHECK(base && size && american_size);
    section.unit = &units_.emplace_back(Unit{*base, *size, *american_size, parts[0] == "metric"});
    return section;
  }

  void add(std::string_view word, const Word& meaning) {
    WordHash hash;
    for (const char c : word) hash.add(c);
    PB_CHECK(++words_ < kSlots / 2);
    Slot& slot = slots_[place_of(hash.value())];
    slot.hash = hash.value();
    slot.word.tags.add(meaning.tags);
    if (meaning.unit != nullptr) slot.word.unit = meaning.unit;
  }

  std::deque<Unit> units_;
  std::vector<Slot> slots_{kSlots};
  std::size_t words_ = 0;
};

}  // namespace

Word find_word(WordHash hash) {
  static const WordTable kTable;
  return kTable.find(hash.value());
}

}  // namespace pb::measure
