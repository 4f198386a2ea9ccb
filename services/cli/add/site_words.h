#pragma once

#include <cstdint>
#include <string_view>

namespace pb::adding {

// The sections of words.txt.
enum class SiteWord : std::uint8_t {
  kQueryName,
  kSearch,
  kOtherForm,
  kVisitField,
  kTracking,
  kCatalogue,
  kFileEnding,
  kGenericDomain,
};

// Whether the whole text is one of the section's words.
bool is_word(SiteWord section, std::string_view text);
bool has_word(SiteWord section, std::string_view text);

}  // namespace pb::adding
