#include "common/infra/sql/connection.h"

#include <algorithm>

#include "common/infra/base/text.h"

namespace pb::sql {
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

void check_time(const Statement& statement) {
  if (statement.must_stop()) throw DatabaseError("the statement was cancelled at `timeout_ms`", true);
}

const Parameter& parameter_named(std::string_view name, const Statement& statement) {
  std::vector<std::string> known;
  for (const Parameter& parameter : statement.parameters) {
    if (parameter.name == name) return parameter;
    known.push_back(':' + parameter.name);
  }
  throw DatabaseError(cat("the statement has the parameter ", quote(name), "; only ", join(known, ", "), " are bound"));
}

std::string replace_parameters(std::string_view statement,
                               const std::function<std::string(std::string_view)>& replacement) {
  std::string replaced;
  while (!statement.empty()) {
    std::size_t length = opaque_length(statement);
    if (length == 0 && statement.size() > 1 && statement[0] == ':' && is_letter(statement[1])) {
      const auto* const end =
          std::find_if(statement.begin() + 1, statement.end(), [](char c) { return !is_alphanumeric(c) && c != '_'; });
      const std::string_view name(statement.begin() + 1, end);
      replaced += replacement(name);
      length = name.size() + 1;
    } else {
      length = std::max<std::size_t>(length, 1);
      replaced += statement.substr(0, length);
    }
    statement.remove_prefix(length);
  }
  return replaced;
}

}  // namespace pb::sql
