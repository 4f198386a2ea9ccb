#include "services/lib/search/search_result.h"

namespace pb::search {

bool SearchResult::complete() const {
  return ranking.unconverted.empty() && std::ranges::all_of(reports, [](const RetailerReport& report) {
           return report.status == Status::kOk && !report.partial;
         });
}

std::string SearchResult::detail() const { return missing_rates(ranking.unconverted, ranking.currency); }

std::string missing_rates(std::span<const Currency> unconverted, Currency currency) {
  if (unconverted.empty()) return {};
  std::vector<std::string_view> codes;
  codes.reserve(unconverted.size());
  for (const Currency& each : unconverted) codes.push_back(each.code());
  std::ranges::sort(codes);
  return cat("Some offers in ", join(codes, " and "), " cannot be costed in ", currency.code(),
             ", as an exchange rate is missing. The settings `search.rates` and `search.extra_rates` give rates.");
}

}  // namespace pb::search
