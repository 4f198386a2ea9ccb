#include "services/cli/add/site_words.h"

#include "common/infra/base/enum_names.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/base/word_list.h"

namespace pb {

std::span<const EmbeddedFile> site_word_files();

namespace adding {
namespace {

constexpr auto kSiteWordNames = enum_names<SiteWord>("query name", "search", "other form", "visit field", "tracking",
                                                     "catalogue", "file ending", "generic domain");

const Phrases& site_words(SiteWord section) {
  static const WordLists lists(kSiteWordNames.all, site_word_files(), "words");
  return lists[section];
}

}  // namespace

bool is_word(SiteWord section, std::string_view text) { return site_words(section).hold(name_key(text)); }

bool has_word(SiteWord section, std::string_view text) {
  return site_words(section).found_in(spaced_words(clip(text, kUrlBytesMax)));
}

}  // namespace adding
}  // namespace pb
