#include "services/frontend/paging.h"

#include "common/infra/base/limits.h"
#include "services/lib/search/search_options.h"

namespace pb::frontend {

Page Page::read(search::Parameters& given, std::size_t usual_limit) {
  return {static_cast<std::size_t>(given.integer("offset", 0, kQuantityMax).value_or(0)),
          static_cast<std::size_t>(given.integer("limit", 1, kListLengthMax).value_or(usual_limit))};
}

std::span<const std::string_view> parameter_names(bool with_format) {
  static const auto names = [] {
    const auto& of_search = search::SearchOptions::kParameterNames;
    std::vector<std::string_view> all(of_search.begin(), of_search.end());
    all.insert(all.end(), {"limit", "offset", "format"});
    return all;
  }();
  return std::span(names).first(names.size() - (with_format ? 0 : 1));
}

}  // namespace pb::frontend
