#include "services/worker/page/cues.h"

#include <algorithm>

#include "common/infra/base/embedded_file.h"
#include "common/infra/base/enum_names.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"

namespace pb {

std::span<const EmbeddedFile> page_word_files();

namespace worker {
namespace {

constexpr auto kCueNames = enum_names<Cue>(
    "class price", "class current", "class former", "class other amount", "class aside", "class fringe", "class filter",
    "class title", "class not title", "former", "regular", "now", "rate", "deposit", "saving", "saving after", "worth",
    "threshold", "unit price", "condition", "subscription", "plain price", "bid", "bid count", "free", "filler",
    "without tax", "suggestions", "sold out", "buy", "place bid", "preorder", "in stock", "search", "challenge",
    "needs script", "period unit", "measure unit");

}  // namespace

const Phrases& cue_phrases(Cue cue) {
  static const WordLists cues(kCueNames.all, page_word_files(), "cues");
  return cues[cue];
}

Words::Words(std::string_view text) : spaced_(spaced_words(clip(text, 8 * kKiB))) {}

Words Words::of_class(std::string_view names) {
  std::string apart;
  for (const char c : clip(names, kTitleBytesMax)) {
    if (is_digit(c) || (c >= 'A' && c <= 'Z' && !apart.empty() && apart.back() >= 'a')) apart += ' ';
    apart += c;
  }
  return Words(apart);
}

bool Words::show(Cue cue) const { return cue_phrases(cue).found_in(spaced_); }

double Words::share_in(const Words& other) const {
  const auto words = split_any(spaced_, " ");
  const auto shared =
      std::ranges::count_if(words, [&](std::string_view word) { return contains(other.spaced_, cat(' ', word, ' ')); });
  return words.empty() ? 0 : static_cast<double>(shared) / static_cast<double>(words.size());
}

}  // namespace worker
}  // namespace pb
