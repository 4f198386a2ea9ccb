#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/domain/matching/spelling.h"
#include "common/domain/matching/tokens.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/result.h"

namespace pb::matching {

// What a word does in a title. Each up to kPlain is a section of the word lists.
enum class Role : std::uint8_t {
  kAccessory,
  kAccessoryOrFeature,
  kProduct,
  kFood,
  kFor,
  kWith,
  kVariant,
  kEdition,
  kVariety,
  kDefault,
  kColour,
  kSize,
  kMaterial,
  kStandard,
  kFiller,
  kPack,
  kTwinPack,
  kUsed,
  kDamaged,
  kRefurbished,
  kUnit,
  // These four sections say something more about a word, which keeps the role that it has.
  kPackaging,
  kCompany,
  kNounFirst,
  kSynonym,
  kPlain,
  kMeasure,
  kNone,
};
inline constexpr auto kSectionNames = enum_names<Role>(
    "accessory", "accessory_or_feature", "product", "food", "for", "with", "variant", "edition", "variety", "default",
    "colour", "size", "material", "standard", "filler", "pack", "twin pack", "used", "damaged", "refurbished", "unit",
    "packaging", "company", "noun first", "synonym", "plain");

constexpr bool is_noun(Role role) { return role <= Role::kFood; }

// The word lists. Build it first; after that any number of threads may read it.
class Lexicon {
 public:
  struct Phrase {
    Role role = Role::kNone;
    // Equal for synonyms: the key of the first one listed. It is 0 for a word without any.
    WordKey sense = 0;
    bool may_be_packaging = false;
    // It ends a company's name, as "Ltd" does.
    bool is_legal_form = false;
    // It belongs to a language that names the kind of thing first.
    bool noun_leads = false;
    std::size_t tokens = 1;
  };
  struct Unit {
    // Equal for units that convert into each other.
    std::uint64_t dimension = 0;
    double factor = 1;
  };
  // The dimensions that rules refer to.
  static constexpr std::uint64_t kWeight = stable_hash("g");
  static constexpr std::uint64_t kVolume = stable_hash("ml");
  static constexpr std::uint64_t kCount = stable_hash("count");
  static constexpr std::uint64_t kBytes = stable_hash("gb");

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
    Phrase phrase;
    bool is_listed = false;
    bool starts_longer_phrase = false;
  };
  struct TextHash {
    using is_transparent = void;  // NOLINT(readability-identifier-naming): the library chooses this name.
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
  };
  template <typename T>
  using Map = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

  void add_phrase(std::string_view text, Role section, WordKey sense);
  bool add_unit(std::string_view definition);

  Map<Entry> entries_;
  Map<Unit> units_;
  // For compounds: "*hülle".
  std::vector<std::pair<std::string, Role>> endings_;
};

}  // namespace pb::matching
