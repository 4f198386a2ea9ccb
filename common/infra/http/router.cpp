#include "common/infra/http/router.h"

namespace pb::http {

std::optional<Pairs> match_path(std::string_view pattern, std::string_view path) {
  Pairs parameters;
  for (std::size_t open = pattern.find('{'); open != std::string_view::npos; open = pattern.find('{')) {
    if (!path.starts_with(pattern.substr(0, open))) return std::nullopt;
    path.remove_prefix(open);
    const std::size_t close = pattern.find('}');
    const std::string_view value = path.substr(0, path.find('/'));
    if (value.empty()) return std::nullopt;
    parameters.emplace_back(pattern.substr(open + 1, close - open - 1), value);
    pattern.remove_prefix(close + 1);
    path.remove_prefix(value.size());
  }
  return pattern == path ? std::optional(std::move(parameters)) : std::nullopt;
}

}  // namespace pb::http
