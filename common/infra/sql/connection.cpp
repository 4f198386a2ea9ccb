#include "common/infra/sql/connection.h"

#include <algorithm>

#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

// The length of the quoted text, comment or cast that `text` starts with; 0 for anything else.
std::size_t opaque_length(std::string_view text) {
  for (const auto& [start, end] : {std::pair<std::string_view, std::string_view>("'", "'"),
                                   {"\"", "\""},
                                   {"--", "\n"},
                                   {"/*", "*/"},
                                   {"$$", "$$"}}) {
    if (text.starts_with(start)) return std::min(text.find(end, start.size()), text.size() - end.size()) + end.size();
  }
  return text.starts_with("::") ? 2 : 0;
}

}  // namespace

const std::string* Statement::parameter(std::string_view name) const {
  for (const auto& [known, value] :
       {std::pair("query", &query.text()), {"gtin", &query.gtin}, {"mpn", &query.mpn}, {"brand", &query.brand}}) {
    if (name == known) return value->empty() ? nullptr : value;
  }
  throw SourceError(
      cat("the statement has the parameter ", quote(name), "; only :query, :gtin, :mpn and :brand are bound"));
}

void Statement::check_time() const {
  if (cancelled || Clock::now() >= deadline)
    throw SourceError("the statement was cancelled at `timeout_ms`", Status::kTimeout);
}

std::string number_parameters(std::string_view statement, std::vector<std::string>& names) {
  std::string numbered;
  while (!statement.empty()) {
    std::size_t length = opaque_length(statement);
    if (length == 0 && statement.size() > 1 && statement[0] == ':' && is_letter(statement[1])) {
      const auto* const end =
          std::find_if(statement.begin() + 1, statement.end(), [](char c) { return !is_alphanumeric(c) && c != '_'; });
      const std::string name(statement.begin() + 1, end);
      if (!has(names, name)) names.push_back(name);
      numbered += cat('$', std::ranges::find(names, name) - names.begin() + 1);
      length = name.size() + 1;
    } else {
      length = std::max<std::size_t>(length, 1);
      numbered += statement.substr(0, length);
    }
    statement.remove_prefix(length);
  }
  return numbered;
}

}  // namespace pb::worker
