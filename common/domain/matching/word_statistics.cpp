#include "common/domain/matching/word_statistics.h"

#include <cmath>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::matching {
namespace {

// Imagined further titles, which keep the rarities within a short reply apart from 0 and 1.
constexpr double kUnseenTitles = 30;
// Few titles have a word that gives their language away.
constexpr double kLeadingNounShareMin = 0.15;
constexpr std::size_t kCorrectedBytesMax = 40;
// Letters of one script lie this close together in Unicode.
constexpr char32_t kScriptWidth = 0x80;

}  // namespace

void WordStatistics::add(const Title& title) {
  ++titles_;
  titles_with_leading_noun_ += title.noun_leads ? 1 : 0;
  std::vector<WordKey> keys;
  keys.reserve(title.tokens.size());
  for (std::size_t at = 0; at < title.tokens.size(); ++at) {
    keys.push_back(title.key(at));
    const std::string_view word = title.tokens.text(at);
    if (title.tokens[at].has_digit || title.tokens[at].unspaced || !spellings_.insert(stable_hash(word)).second)
      continue;
    for (std::size_t next = 0; next < word.size() && !is_ascii(word.front());)
      letters_.insert(next_character(word, next));
  }
  if (keys.empty()) return;
  ++counts_[keys.front()].leading;
  if (!title.brand.empty() && keys[title.own_tokens] != keys.front()) ++counts_[keys[title.own_tokens]].leading;
  if (const auto last = title.last_word_of_name()) ++counts_[keys[*last]].ending;
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  for (const WordKey key : keys) ++counts_[key].titles;
}

WordStatistics::Counts WordStatistics::of(const Title& title, std::size_t token) const {
  const auto found = counts_.find(title.key(token));
  return found == counts_.end() ? Counts{} : found->second;
}

double WordStatistics::rarity(const Counts& counts) const {
  return 1 - (std::log(counts.titles + 1.0) / std::log(static_cast<double>(titles_) + kUnseenTitles));
}

bool WordStatistics::knows(std::string_view word) const {
  const auto has_spelling = [&](std::string_view spelling) { return spellings_.contains(stable_hash(spelling)); };
  const auto has_without = [&](std::string_view ending, std::string_view in_its_place) {
    return word.ends_with(ending) && has_spelling(cat(word.substr(0, word.size() - ending.size()), in_its_place));
  };
  return has_spelling(word) || has_without("", "s") || has_without("s", "") || has_without("es", "") ||
         has_without("ies", "y") || has_without("y", "ies");
}

std::vector<std::string> WordStatistics::neighbours_of(std::string_view word) const {
  std::vector<std::string> found;
  if (word.empty() || word.size() > kCorrectedBytesMax) return found;
  const std::vector<std::string> alphabet = alphabet_of(word);
  const auto consider = [&](std::string other) {
    if (other != word && spellings_.contains(stable_hash(other)) && !has(found, other))
      found.push_back(std::move(other));
  };
  const auto after_one = [](std::string_view text) {
    std::size_t size = 0;
    if (!text.empty()) next_character(text, size);
    return text.substr(size);
  };
  for (std::string_view rest = word;; rest = after_one(rest)) {
    const std::string_view start = word.substr(0, word.size() - rest.size());
    for (const std::string& letter : alphabet) {
      consider(cat(start, letter, rest));
      consider(cat(start, letter, after_one(rest)));
    }
    if (rest.empty()) break;
    const std::string_view second = after_one(rest);
    const std::string_view third = after_one(second);
    consider(cat(start, second));
    consider(
        cat(start, second.substr(0, second.size() - third.size()), rest.substr(0, rest.size() - second.size()), third));
  }
  std::ranges::stable_sort(found, std::greater(), [&](const std::string& other) {
    const auto counts = counts_.find(word_key(other));
    return counts == counts_.end() ? 0 : counts->second.titles;
  });
  return found;
}

std::vector<std::string> WordStatistics::alphabet_of(std::string_view word) const {
  std::vector<std::string> alphabet;
  if (is_ascii(word.front())) {
    for (char letter = 'a'; letter <= 'z'; ++letter) alphabet.emplace_back(1, letter);
    return alphabet;
  }
  std::size_t at = 0;
  const char32_t first = next_character(word, at);
  for (auto letter = letters_.lower_bound(first - kScriptWidth);
       letter != letters_.end() && *letter < first + kScriptWidth; ++letter) {
    append_character(alphabet.emplace_back(), *letter);
  }
  return alphabet;
}

bool WordStatistics::nouns_lead() const {
  return static_cast<double>(titles_with_leading_noun_) > kLeadingNounShareMin * static_cast<double>(titles_);
}

}  // namespace pb::matching
