#pragma once

#include "services/lib/search/gather.h"
#include "tests/unit/support/offers.h"

namespace pb::search {

inline constexpr UtcTime kSearchTime{std::chrono::days(20'000)};

inline SearchOptions options_of(const Parameters::Pairs& pairs, const std::vector<std::string>& retailers) {
  std::vector<wire::DirectoryEntry> entries;
  entries.reserve(retailers.size());
  for (const std::string& name : retailers) entries.push_back({.name = name});
  Parameters given(pairs, SearchOptions::kParameterNames);
  return SearchOptions::read(given, {}, RetailerDirectory(1, entries), kSearchTime).value();
}

// The result of a search whose retailers, named "a", "b" and so on, give these replies.
inline SearchResult result_of(const Parameters::Pairs& pairs, const std::vector<RetailerReply>& replies,
                              const Rates& rates = {}) {
  std::vector<std::string> names;
  names.reserve(replies.size());
  for (std::size_t i = 0; i < replies.size(); ++i) names.emplace_back(1, static_cast<char>('a' + i));
  Gather gather("id", options_of(pairs, names), {}, lexicon());
  for (std::size_t i = 0; i < replies.size(); ++i)
    gather.record(i, {.body = std::make_shared<const std::string>(wire::encode_reply(replies[i]))}, {});
  return gather.result(std::make_shared<Rates>(rates));
}

// "a 21.00" for each offer that can win, then "b outdated" for each that is set aside.
inline std::vector<std::string> standings(const SearchResult& result) {
  std::vector<std::string> lines;
  const ranking::Ranking& ranking = result.ranking;
  lines.reserve(ranking.offers.size() + ranking.others.size());
  for (const ranking::Entry* entry : ranking.offers)
    lines.push_back(cat(entry->source->retailer, ' ', Money{entry->total.value(), ranking.currency}.amount_text()));
  for (const ranking::Entry* entry : ranking.others)
    lines.push_back(cat(entry->source->retailer, ' ', ranking::kReasonNames[entry->reason.value()]));
  return lines;
}

}  // namespace pb::search
