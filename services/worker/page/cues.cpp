#include "services/worker/page/cues.h"

#include <algorithm>
#include <vector>

#include "common/infra/base/embedded_file.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {

std::span<const EmbeddedFile> page_word_files();

namespace worker {
namespace {

constexpr auto kCueNames = enum_names<Cue>(
    "class price", "class current", "class former", "class other amount", "class aside", "class fringe", "former",
    "other amount", "without tax", "suggestions", "sold out", "buy", "in stock", "search", "challenge", "needs script");

std::string spaced(std::string_view text) {
  const std::string folded = fold(clip(text, 8 * kKiB));
  std::string words = " ";
  for (std::size_t at = 0; at < folded.size();) {
    const char32_t character = next_character(folded, at);
    const bool is_word =
        character < 0x80 ? is_alphanumeric(static_cast<char>(character)) : is_word_character(character);
    const bool stands_alone = character >= 0x80 && is_unspaced(character);
    if ((!is_word || stands_alone) && !words.ends_with(' ')) words += ' ';
    if (is_word) append_character(words, character);
    if (stands_alone) words += ' ';
  }
  return words.ends_with(' ') ? words : words + ' ';
}

auto read_cues() {
  std::array<std::vector<std::string>, kCueNames.all.size()> cues;
  std::size_t section = 0;
  for (const std::string_view line : split_any(page_word_files().front().content, "\n")) {
    if (line.starts_with('[')) {
      section = static_cast<std::size_t>(kCueNames.find(line.substr(1, line.size() - 2)).value());
    } else if (!line.starts_with('#')) {
      for (const std::string_view phrase : split_any(line, ",")) cues.at(section).push_back(spaced(phrase));
    }
  }
  return cues;
}

}  // namespace

Words::Words(std::string_view text) : spaced_(spaced(text)) {}

Words Words::of_class(std::string_view names) {
  std::string apart;
  for (const char c : clip(names, kTitleBytesMax)) {
    if (is_digit(c) || (c >= 'A' && c <= 'Z' && !apart.empty() && apart.back() >= 'a')) apart += ' ';
    apart += c;
  }
  return Words(apart);
}

bool Words::show(Cue cue) const {
  static const auto cues = read_cues();
  return !empty() && std::ranges::any_of(cues.at(static_cast<std::size_t>(cue)),
                                         [&](const std::string& phrase) { return contains(spaced_, phrase); });
}

double Words::share_in(const Words& other) const {
  const auto words = split_any(spaced_, " ");
  const auto shared =
      std::ranges::count_if(words, [&](std::string_view word) { return contains(other.spaced_, cat(' ', word, ' ')); });
  return words.empty() ? 0 : static_cast<double>(shared) / static_cast<double>(words.size());
}

}  // namespace worker
}  // namespace pb
