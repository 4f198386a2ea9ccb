#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/domain/matching/tokens.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/result.h"

namespace pb::matching {

// What a word does in a title. Each but the last two is a section of the word lists.
enum class Role : std::uint8_t {
  kAccessory,
  kAccessoryOrFeature,
  kProduct,
  kFor,
  kWith,
  kVariant,
  kColour,
  kSize,
  kStandard,
  kFiller,
  kPack,
  kTwinPack,
  kUsed,
  kRefurbished,
  kUnit,
  kPlain,
  kMeasure,
  kNone,
};
inline constexpr auto kSectionNames =
    enum_names<Role>("accessory", "accessory_or_feature", "product", "for", "with", "variant", "colour", "size",
                     "standard", "filler", "pack", "twin pack", "used", "refurbished", "unit", "plain");

// The word lists. Build it first; after that any number of threads may read it.
class Lexicon {
 public:
  struct Phrase {
    Role role = Role::kNone;
    // Equal for synonyms.
    std::uint32_t sense = 0;
    std::size_t tokens = 1;
  };
  struct Unit {
    // Equal for units that convert into each other.
    std::uint64_t dimension = 0;
    double factor = 1;
  };

  // The built-in lists.
  static Result<Lexicon> load();
  // A later entry replaces an earlier one. An error starts with the number of its line.
  Result<void> add(std::string_view list);

  // The longest listed phrase that starts at token `first`.
  Phrase phrase_at(const Tokens& tokens, std::size_t first) const;
  Role role_of(std::string_view spelling) const;
  const Unit* unit(std::string_view spelling) const;

 private:
  struct Entry {
    Role role = Role::kNone;
    std::uint32_t sense = 0;
    bool starts_longer_phrase = false;
  };
  struct TextHash {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the library chooses this name.
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
  };
  template <typename T>
  using Map = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

  void add_phrase(std::string_view phrase, Role role);
  bool add_unit(std::string_view definition);

  Map<Entry> entries_;
  Map<Unit> units_;
  // For compounds: "*hülle".
  std::vector<std::pair<std::string, Entry>> endings_;
  std::uint32_t last_sense_ = 0;
};

}  // namespace pb::matching
