#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "common/domain/matching/title.h"

namespace pb::matching {

// How a retailer uses each word, counted over its catalogue or, for a live shop, over one reply. This is what tells
// rare words from common ones, and brands from kinds of thing, in any trade and language. Add every title first; after
// that any number of threads may read it.
class WordStatistics {
 public:
  // Of the titles that have a word.
  struct Counts {
    std::uint32_t titles = 0;
    // Those that start with it, or state it as their brand.
    std::uint32_t leading = 0;
    // Those whose name ends with it.
    std::uint32_t ending = 0;

    // Both are shrunk towards 0 for a word that was seldom seen.
    double leading_share() const { return leading / (titles + 1.0); }
    double ending_share() const { return ending / (titles + 1.0); }
  };

  void add(const Title& title);

  std::size_t titles() const { return titles_; }
  Counts of(const Title& title, std::size_t token) const;
  // Near 0 for a word that every title has, and 1 for one that none has.
  double rarity(const Counts& counts) const;
  // Whether any title has this very word, or its plural or singular.
  bool knows(std::string_view word) const;
  // The words of the titles that are one edit away from `word`, the commonest first.
  std::vector<std::string> neighbours_of(std::string_view word) const;
  // Whether the titles are in a language that names the kind of thing first, such as French or Hebrew.
  bool nouns_lead() const;

 private:
  std::vector<std::string> alphabet_of(std::string_view word) const;

  std::size_t titles_ = 0;
  std::size_t titles_with_leading_noun_ = 0;
  std::unordered_map<WordKey, Counts> counts_;
  std::unordered_set<std::uint64_t> spellings_;
  // Those beyond ASCII, of scripts with spaces.
  std::set<char32_t> letters_;
};

}  // namespace pb::matching
