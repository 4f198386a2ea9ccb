#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/config/mapping.h"

namespace pb::worker {

// A shop system's or network's export, as a file in formats/ describes it.
struct KnownFormat {
  std::string name;
  // A table that has all of these columns is in this format.
  std::vector<std::string> signs;
  // From another name of a column to the one that the rules use, both as name_key() writes them.
  std::unordered_map<std::string, std::string> aliases;
  // The same for names with a "*" in them, which stands for any letters. Translations differ from version to version.
  std::vector<std::pair<std::string, std::string>> patterns;
  // Columns that mean something else than their name suggests.
  std::vector<std::string> ignored;
  config::Mapping mapping;
  // A row is a parent under each of these keys. Its variants name it by `parent`, and read it through "item:".
  std::vector<config::Rule> parent_keys;
  std::optional<config::Rule> parent;
  // If set, it gives a value for a variant's row, and a parent is an offer only if it has no such row.
  std::optional<config::Rule> variant;

  // The name that the rules use for a column.
  std::string key_of(std::string_view column) const;
};

// Null if the header is of no known format.
const KnownFormat* find_known_format(const std::vector<std::string>& header);

}  // namespace pb::worker
