#include "common/infra/base/word_list.h"

#include <algorithm>
#include <optional>

#include "common/infra/base/check.h"
#include "common/infra/base/encoding.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {

Result<void> for_each_entry(std::string_view list, SectionNames sections,
                            const std::function<Result<void>(std::size_t section, std::string_view entry)>& add) {
  const std::string text = decode_text(list, "", Invalid::kReplace).value_or("");
  std::optional<std::size_t> section;
  std::size_t number = 0;
  for (const std::string_view raw : split(text, '\n')) {
    const auto fault = [line = ++number](std::string_view what) { return Error{cat(line, ": ", what)}; };
    if (contains(raw, "\uFFFD")) return fault("the file must be saved as UTF-8");
    const std::string line = tidy(fold(raw.substr(0, raw.find('#'))));
    if (line.empty()) continue;
    if (line.starts_with('[') && line.ends_with(']')) {
      const std::string_view name = trim(std::string_view(line).substr(1, line.size() - 2));
      section = static_cast<std::size_t>(std::ranges::find(sections, name) - sections.begin());
      if (section < sections.size()) continue;
      return fault(cat("unknown section; did you mean [", nearest_name(name, sections), "]?"));
    }
    if (!section) return fault(cat("words must follow a section, such as [", sections.front(), ']'));
    for (const std::string_view entry : split_any(line, ",;")) {
      if (const auto added = add(*section, entry); !added) return fault(added.error().message);
    }
  }
  return {};
}

std::string spaced_words(std::string_view text) {
  const std::string folded = fold(text);
  std::string words = " ";
  for (std::size_t at = 0; at < folded.size();) {
    const std::size_t start = at;
    const char32_t character = next_character(folded, at);
    const bool is_word = is_word_character(character);
    const bool stands_alone = is_word && is_unspaced(character);
    if ((!is_word || stands_alone) && !words.ends_with(' ')) words += ' ';
    if (is_word) words.append(folded, start, at - start);
    if (stands_alone) words += ' ';
  }
  return words.ends_with(' ') ? words : words + ' ';
}

void Phrases::add(std::string_view phrase) {
  entries_.emplace_back(phrase);
  std::string pattern = spaced_words(phrase);
  if (pattern.size() == 1) return;
  if (phrase.ends_with('*')) pattern.pop_back();
  if (phrase.starts_with('*')) pattern.erase(0, 1);
  // The longest come first, so that "free of charge" is replaced before "free".
  patterns_.insert(std::ranges::upper_bound(patterns_, pattern.size(), std::greater(), &std::string::size), pattern);
  keys_.insert(name_key(phrase));
}

bool Phrases::found_in(std::string_view words) const {
  return words.size() > 1 &&
         std::ranges::any_of(patterns_, [&](const std::string& pattern) { return contains(words, pattern); });
}

bool Phrases::start(std::string_view words) const {
  return std::ranges::any_of(patterns_, [&](const std::string& pattern) { return words.starts_with(pattern); });
}

bool Phrases::end(std::string_view words) const {
  return std::ranges::any_of(patterns_, [&](const std::string& pattern) { return words.ends_with(pattern); });
}

std::string Phrases::replaced_in(std::string words, std::string_view replacement) const {
  const std::string spaced = replacement.empty() ? " " : cat(' ', replacement, ' ');
  for (const std::string& pattern : patterns_) {
    if (!pattern.starts_with(' ') || !pattern.ends_with(' ')) continue;
    // Two phrases in a row share the space between them.
    for (std::size_t at = words.find(pattern); at != std::string::npos;
         at = words.find(pattern, at + spaced.size() - 1))
      words.replace(at, pattern.size(), spaced);
  }
  return words;
}

WordLists::WordLists(SectionNames sections, std::span<const EmbeddedFile> files, std::string_view prefix)
    : sections_(sections), phrases_(sections.size()) {
  for (const EmbeddedFile& file : files) {
    if (file.name.starts_with(prefix)) PB_CHECK(add(file.content).has_value());
  }
}

Result<void> WordLists::add(std::string_view list) {
  return for_each_entry(list, sections_, [&](std::size_t section, std::string_view entry) {
    phrases_[section].add(entry);
    return Result<void>();
  });
}

}  // namespace pb
