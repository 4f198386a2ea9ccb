#include "services/worker/index/terms.h"

#include <algorithm>
#include <cmath>

#include "common/domain/offer/gtin.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"

namespace pb::worker {
namespace {

using matching::Role;
using matching::Title;

constexpr std::size_t kRespelledWordsMax = 6;
constexpr std::size_t kCompoundBytesMax = 24;
constexpr double kMeasureStep = matching::Measure::kSpreadMax;

Term hash_of(std::string_view text) { return static_cast<Term>(stable_hash(text)); }

void add_runs(std::string_view text, TermList& terms) {
  const auto is_numeric = [](char c) { return is_digit(c) || c == '.'; };
  while (!text.empty()) {
    const auto* const end =
        std::ranges::find_if(text, [&](char c) { return c == ' ' || is_numeric(c) != is_numeric(text.front()); });
    const auto length = static_cast<std::size_t>(end - text.begin());
    if (length > 0) terms.push_back(matching::word_key(text.substr(0, length)));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
}

Term measure_term(const matching::Measure& measure, double factor) {
  const auto step =
      std::llround(std::log(std::clamp(measure.value * factor, 1e-9, 1e18)) / (2 * std::log(kMeasureStep)));
  return hash_of(cat(measure.dimension, '/', step));
}

TermList sorted(TermList terms) {
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

struct Word {
  std::string_view text;
  TermList terms;
};

std::vector<Word> words_of(const Title& query) {
  std::vector<Word> words;
  const bool any_telling = query.word_count() > 0;
  for (std::size_t at = 0; at < query.own_tokens; ++at) {
    if ((any_telling && !query.is_telling(at)) || query.role(at) == Role::kMeasure) continue;
    if (query.role(at) == Role::kDefault && query.word_count() > 1) continue;
    Word& word = words.emplace_back(Word{query.tokens.text(at)});
    if (query.meanings[at].sense != 0) {
      word.terms = {query.meanings[at].sense};
    } else {
      add_runs(word.text, word.terms);
    }
  }
  for (const matching::Measure& measure : query.measures) words.push_back({.terms = {measure_term(measure, 1)}});
  return words;
}

// The terms of all words, with those from `first` to before `end` written as `text`.
TermList respelled(const std::vector<Word>& words, std::size_t first, std::size_t end, std::string_view text) {
  TermList terms;
  add_runs(text, terms);
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (at < first || at >= end) terms.insert(terms.end(), words[at].terms.begin(), words[at].terms.end());
  }
  return sorted(std::move(terms));
}

TermList all_corrected(std::vector<Word> words, const std::vector<Correction>& corrections) {
  for (Word& word : words) {
    const auto correction = std::ranges::find(corrections, word.text, &Correction::typed);
    if (correction != corrections.end()) word.terms = terms_of_code(correction->known);
  }
  return respelled(words, 0, 0, "");
}

}  // namespace

Term barcode_term(std::string_view gtin) { return hash_of(cat('#', gtin_key(gtin))); }

TermList terms_of(const Title& title) {
  TermList terms;
  terms.reserve(2 * title.tokens.size());
  for (std::size_t at = 0; at < title.tokens.size(); ++at) {
    add_runs(title.tokens.text(at), terms);
    if (title.meanings[at].sense != 0) terms.push_back(title.meanings[at].sense);
  }
  for (std::size_t first = 0; first < title.tokens.size(); first = title.tokens.word_end(first) + 1) {
    if (const std::size_t last = title.tokens.word_end(first); last > first)
      add_runs(title.tokens.text(first, last), terms);
  }
  add_runs(title.mpn, terms);
  // A whole code is much rarer than its runs, and so finds its offer among many that share them.
  for (const matching::Code& code : title.codes) terms.push_back(matching::word_key(title.text(code)));
  if (!title.mpn.empty()) terms.push_back(matching::word_key(title.mpn));
  for (const matching::Measure& measure : title.measures) {
    for (const double factor : {1 / kMeasureStep, kMeasureStep}) terms.push_back(measure_term(measure, factor));
  }
  return sorted(std::move(terms));
}

std::vector<TermList> spellings_of(const Title& query, const std::vector<Correction>& corrections,
                                   const std::function<bool(Term)>& is_known) {
  const std::vector<Word> words = words_of(query);
  std::vector<TermList> spellings;
  const auto add = [&](TermList terms) {
    if (!terms.empty() && std::ranges::all_of(terms, is_known) && !has(spellings, terms))
      spellings.push_back(std::move(terms));
  };
  add(respelled(words, 0, 0, ""));
  if (corrections.size() > 1 || (!corrections.empty() && words.size() > kRespelledWordsMax))
    add(all_corrected(words, corrections));
  for (std::size_t at = 0; at < words.size() && words.size() <= kRespelledWordsMax; ++at) {
    const std::string_view text = words[at].text;
    if (text.empty()) continue;
    for (const Correction& correction : corrections) {
      if (correction.typed == text) add(respelled(words, at, at + 1, correction.known));
    }
    // "sound bar" as "soundbar", and the other way round.
    if (at + 1 < words.size() && !words[at + 1].text.empty())
      add(respelled(words, at, at + 2, cat(text, words[at + 1].text)));
    for (std::size_t cut = 1; cut < text.size() && text.size() <= kCompoundBytesMax; ++cut) {
      if (!is_digit(text[cut - 1]) && !is_digit(text[cut]) && (static_cast<unsigned char>(text[cut]) & 0xC0U) != 0x80U)
        add(respelled(words, at, at + 1, cat(text.substr(0, cut), ' ', text.substr(cut))));
    }
  }
  return spellings;
}

TermList terms_of_code(std::string_view code) {
  TermList terms;
  add_runs(code, terms);
  return sorted(std::move(terms));
}

}  // namespace pb::worker
