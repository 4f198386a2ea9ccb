#include "common/infra/base/word_list.h"

#include <algorithm>
#include <optional>

#include "common/infra/base/check.h"
#include "common/infra/base/encoding.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {
namespace {

std::uint64_t byte_pairs_of(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::size_t at = 1; at < text.size(); ++at) {
    const unsigned pair = static_cast<unsigned char>(text[at - 1]) * 11U + static_cast<unsigned char>(text[at]);
    bits |= std::uint64_t{1} << (pair % 64);
  }
  return bits;
}

std::string spaced_ascii_words(std::string_view text) {
  std::string words(text.size() + 2, ' ');
  char* end = words.data() + 1;
  for (const char c : text) {
    if (is_alphanumeric(c)) {
      *end++ = to_lower(c);
    } else if (end[-1] != ' ') {
      ++end;
    }
  }
  words.resize(static_cast<std::size_t>(end - words.data()) + (end[-1] == ' ' ? 0 : 1));
  return words;
}

}  // namespace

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
  if (all_ascii(text)) return spaced_ascii_words(text);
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
  const auto size_of = [](const Pattern& each) { return each.text.size(); };
  patterns_.insert(std::ranges::upper_bound(patterns_, pattern.size(), std::greater(), size_of),
                   {pattern, byte_pairs_of(pattern)});
  keys_.insert(name_key(phrase));
}

bool Phrases::found_in(std::string_view words) const {
  const std::uint64_t lacking = ~byte_pairs_of(words);
  return words.size() > 1 && std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
           return (pattern.byte_pairs & lacking) == 0 && contains(words, pattern.text);
         });
}

bool Phrases::start(std::string_view words) const {
  return std::ranges::any_of(patterns_, [&](const Pattern& pattern) { return words.starts_with(pattern.text); });
}

bool Phrases::end(std::string_view words) const {
  return std::ranges::any_of(patterns_, [&](const Pattern& pattern) { return words.ends_with(pattern.text); });
}

std::string Phrases::replaced_in(std::string words, std::string_view replacement) const {
  const std::string spaced = replacement.empty() ? " " : cat(' ', replacement, ' ');
  for (const auto& [pattern, byte_pairs] : patterns_) {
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
