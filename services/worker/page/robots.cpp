#include "services/worker/page/robots.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "common/infra/base/encoding.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"

namespace pb::worker {
namespace {

constexpr std::size_t kRobotsBytesMax = 512 * kKiB;

// One spelling for equal paths: bytes beyond ASCII are encoded, and characters that need no encoding are not.
std::string normalised(std::string_view path) {
  std::string plain;
  for (std::size_t at = 0; at < path.size(); ++at) {
    unsigned char byte = 0;
    const std::string_view digits = path.substr(at + 1, 2);
    if (path[at] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end()) {
      plain += http::percent_encode(std::string(1, static_cast<char>(byte)));
      at += 2;
    } else {
      plain +=
          is_ascii(path[at]) && path[at] != ' ' ? std::string(1, path[at]) : http::percent_encode(path.substr(at, 1));
    }
  }
  return plain;
}

// The earliest place of each piece leaves most room for the rest, so nothing is ever tried twice.
bool matches(std::string_view pattern, std::string_view path) {
  const bool to_end = pattern.ends_with('$');
  const auto pieces = split(pattern.substr(0, pattern.size() - (to_end ? 1 : 0)), '*');
  if (!path.starts_with(pieces.front())) return false;
  path.remove_prefix(pieces.front().size());
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    if (to_end && i + 1 == pieces.size()) return path.ends_with(pieces[i]);
    const std::size_t at = path.find(pieces[i]);
    if (at == std::string::npos) return false;
    path.remove_prefix(at + pieces[i].size());
  }
  return !to_end || path.empty();
}

}  // namespace

Robots::Robots(std::string_view text, std::string_view client) {
  const std::string decoded = decode_text(text, "", Invalid::kReplace).value_or("");
  text = decoded;
  std::vector<Rule> for_all;
  bool is_named = false;
  bool group_names_client = false;
  bool group_names_all = false;
  bool group_has_rules = false;
  for (std::string_view line : split_any(text.substr(0, kRobotsBytesMax), "\r\n")) {
    line = line.substr(0, line.find('#'));
    const std::size_t colon = line.find(':');
    if (colon == std::string::npos) continue;
    const std::string key = to_lower(trim(line.substr(0, colon)));
    const std::string_view value = trim(line.substr(colon + 1));
    if (key == "user-agent") {
      if (std::exchange(group_has_rules, false)) group_names_client = group_names_all = false;
      group_names_client =
          group_names_client || to_lower(value.substr(0, value.find_first_of("/ "))) == to_lower(client);
      group_names_all = group_names_all || value == "*";
      is_named = is_named || group_names_client;
    } else if (key == "allow" || key == "disallow") {
      group_has_rules = true;
      if (value.empty()) continue;
      if (group_names_client) rules_.push_back({normalised(value), key == "allow"});
      if (group_names_all) for_all.push_back({normalised(value), key == "allow"});
    }
  }
  if (!is_named) rules_ = std::move(for_all);
}

bool Robots::allows(std::string_view path) const {
  const std::string plain = normalised(path);
  std::pair<std::size_t, bool> verdict = {0, true};
  for (const Rule& rule : rules_) {
    if (matches(rule.pattern, plain)) verdict = std::max(verdict, {rule.pattern.size(), rule.allows});
  }
  return verdict.second;
}

}  // namespace pb::worker
