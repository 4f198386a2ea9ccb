#include "services/worker/reading/known_format.h"

#include <fnmatch.h>

#include <algorithm>

#include "common/config/node.h"
#include "common/config/setting.h"
#include "common/infra/base/embedded_file.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb {

std::span<const EmbeddedFile> format_files();

namespace worker {
namespace {

KnownFormat read_format(const EmbeddedFile& file) {
  constexpr auto kSyntax = config::PathSyntax::kAny;
  const config::Node root = config::parse_toml(file.content, std::string(file.name));
  config::Scope scope{.runs = true};
  config::Section section({&root, "", scope});
  KnownFormat format{.name = section["name"].text().value(),
                     .signs = section["signs"].texts(),
                     .mapping = config::read_mapping(section["fields"], kSyntax)};
  for (const config::Setting& column : section["aliases"].members()) {
    for (const std::string& alias : column.texts()) {
      std::vector<std::string> pieces;
      for (const std::string_view piece : split(alias, '*')) pieces.push_back(name_key(piece));
      if (pieces.size() > 1) format.patterns.emplace_back(join(pieces, "*"), name_key(column.key()));
      if (pieces.size() == 1) format.aliases[pieces.front()] = name_key(column.key());
    }
  }
  for (const config::Setting& key : section["parent_keys"].items())
    format.parent_keys.push_back(config::read_rule(key, kSyntax));
  if (section["parent"].present()) format.parent = config::read_rule(section["parent"], kSyntax);
  if (const auto rule = section["variant"]; rule.present()) format.variant = config::read_rule(rule, kSyntax);
  for (const std::string& name : section["ignored"].texts()) format.ignored.push_back(name_key(name));
  section.finish();
  return format;
}

}  // namespace

std::string KnownFormat::key_of(std::string_view column) const {
  std::string key = name_key(column);
  if (const auto alias = aliases.find(key); alias != aliases.end()) return alias->second;
  const auto pattern = std::ranges::find_if(
      patterns, [&](const auto& each) { return fnmatch(each.first.c_str(), key.c_str(), 0) == 0; });
  return pattern == patterns.end() ? key : pattern->second;
}

const KnownFormat* find_known_format(const std::vector<std::string>& header) {
  static const auto formats = [] {
    std::vector<KnownFormat> all;
    for (const EmbeddedFile& file : format_files()) all.push_back(read_format(file));
    return all;
  }();
  for (const KnownFormat& format : formats) {
    std::vector<std::string> keys;
    keys.reserve(header.size());
    for (const std::string& column : header) keys.push_back(format.key_of(column));
    if (std::ranges::all_of(format.signs, [&](const std::string& sign) { return has(keys, name_key(sign)); }))
      return &format;
  }
  return nullptr;
}

}  // namespace worker
}  // namespace pb
