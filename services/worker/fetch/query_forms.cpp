#include "services/worker/fetch/query_forms.h"

#include <algorithm>

#include "common/domain/matching/matcher.h"
#include "common/domain/offer/gtin.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {
namespace {

constexpr std::size_t kWordsTriedMax = 2;
constexpr std::size_t kUpcDigits = 12;

std::vector<Query> barcode_forms(const Query& query, const std::string& gtin, bool only_shortest) {
  const auto typed = parse_gtin(query.q);
  const bool is_typed = typed && gtin_key(*typed) == gtin_key(gtin);
  std::vector<std::string> lengths = usual_forms_of_gtin(gtin);
  if (only_shortest) {
    lengths.resize(1);
  } else if (const auto own = std::ranges::find(lengths, gtin); own != lengths.end()) {
    std::iter_swap(lengths.begin(), own);
  } else {
    lengths.push_back(gtin);
  }
  std::vector<Query> forms;
  for (const std::string& digits : lengths) {
    Query& form = forms.emplace_back(query);
    form.gtin = digits;
    if (is_typed) form.q = digits;
  }
  if (!is_typed || only_shortest) return forms;
  Query as_typed = forms.front();
  as_typed.q = query.q;
  // A short number may be a part number whose check digit holds by chance, and books are listed with their hyphens.
  if (only_digits(query.q).size() < kUpcDigits && !contains(query.q, " ")) {
    forms.insert(forms.begin(), std::move(as_typed));
  } else if (contains(query.q, "-")) {
    forms.push_back(std::move(as_typed));
  }
  return forms;
}

// Shops differ in where they put hyphens and the like, so a word ends at each.
std::vector<std::string_view> searchable_words(std::string_view text) {
  std::vector<std::string_view> words;
  std::size_t start = 0;
  for (std::size_t at = 0; start < text.size();) {
    const std::size_t end = at;
    if (at < text.size() && is_word_character(next_character(text, at))) continue;
    if (end - start >= 2) words.push_back(text.substr(start, end - start));
    start = at;
  }
  return words;
}

// A model's code comes first, then the longest word. A size such as "500ml" comes last, as titles write it in many
// ways.
std::pair<int, std::size_t> worth_of(std::string_view word) {
  if (!has_digit(word)) return {1, word.size()};
  const bool is_size =
      is_digit(word.front()) && !has_digit(word.substr(std::min(word.find_first_not_of("0123456789"), word.size())));
  if (is_size && !(all_digits(word) && word.size() >= 5)) return {0, word.size()};
  return {word.size() >= 4 ? 2 : 1, word.size()};
}

std::vector<Query> word_forms(const Query& query) {
  std::vector<std::string_view> words = searchable_words(query.text());
  std::ranges::stable_sort(words, std::greater(), worth_of);
  words.resize(std::min(words.size(), kWordsTriedMax));
  std::vector<Query> forms;
  for (const std::string_view word : words) forms.emplace_back(query).q = word;
  forms.push_back(query);
  return forms;
}

}  // namespace

QueryForms forms_of(const Query& query, const config::QueryStyle& style) {
  const std::string gtin = query.gtin.empty() ? matching::typed_gtin(query.q) : query.gtin;
  const bool has_words = query.text() != query.gtin && !parse_gtin(query.q);
  if (style.is_substring && has_words) return {word_forms(query), true};
  return {gtin.empty() ? std::vector<Query>() : barcode_forms(query, gtin, style.shortest_gtin)};
}

}  // namespace pb::worker
