#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "common/infra/base/embedded_file.h"
#include "common/infra/base/result.h"

// Reads word lists. All have one form: a "[section]" line, then entries with commas, semicolons or line breaks between
// them. A "#" starts a comment.
namespace pb {

using SectionNames = std::span<const std::string_view>;

// Gives `add` each entry, folded, with the position of its section in `sections`.
// An error, whether the list's or that of `add`, starts with the line's number: "12: unknown section".
Result<void> for_each_entry(std::string_view list, SectionNames sections,
                            const std::function<Result<void>(std::size_t section, std::string_view entry)>& add);

// The folded words of a text, with one space before and after each: " in stock ". In scripts without spaces, each
// character counts as a word.
std::string spaced_words(std::string_view text);

// Phrases that are sought as whole words. A "*" at either end of one lets the word go on there: "disponib*".
class Phrases {
 public:
  void add(std::string_view phrase);

  // As the lists give them, in order.
  std::span<const std::string> entries() const { return entries_; }
  // Whether a text is one of the phrases. `key` is its name_key().
  bool hold(const std::string& key) const { return keys_.contains(key); }

  // These take the result of spaced_words().
  bool found_in(std::string_view words) const;
  bool start(std::string_view words) const;
  bool end(std::string_view words) const;
  // The words with `replacement` in place of each phrase that they have whole.
  std::string replaced_in(std::string words, std::string_view replacement) const;

 private:
  struct Pattern {
    std::string text;
    // A bit for each pair of neighbouring bytes. A text that lacks one of the bits cannot hold the pattern.
    std::uint64_t byte_pairs = 0;
  };

  std::vector<std::string> entries_;
  std::vector<Pattern> patterns_;
  std::unordered_set<std::string> keys_;
};

// The sections of one or more lists. Any thread may read it once it is filled.
class WordLists {
 public:
  // Reads the built-in files whose names start with `prefix`. A fault in one is a bug. `sections` must outlive it.
  WordLists(SectionNames sections, std::span<const EmbeddedFile> files, std::string_view prefix);

  Result<void> add(std::string_view list);

  // Takes a section's position, or an enum in the same order.
  template <typename Section>
  const Phrases& operator[](Section section) const {
    return phrases_.at(static_cast<std::size_t>(section));
  }

 private:
  SectionNames sections_;
  std::vector<Phrases> phrases_;
};

}  // namespace pb
