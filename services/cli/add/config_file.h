#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/config/config.h"
#include "common/infra/base/result.h"

namespace pb::adding {

// The configuration file as it stands, which need not exist yet. It is only ever added to.
class ConfigFile {
 public:
  // Throws ConfigError for a file that is not valid.
  explicit ConfigFile(std::string path);

  bool exists() const { return exists_; }
  bool is_readable_by_all() const;
  // What relative paths in it start from.
  std::string folder() const;
  // Without the values of variables, and with the retailers that are switched off.
  const config::Config& settings() const { return settings_; }

  bool has_retailer(std::string_view name) const;
  bool is_disabled(std::string_view name) const;
  // `wanted`, with a number if that is taken.
  std::string free_name(const std::string& wanted) const;
  // The name of a retailer that reads the same source; else empty.
  std::string retailer_like(const config::Retailer& retailer) const;
  // Whether offers in these currencies may meet another one, while the file has no rate for that.
  bool lacks_rates_for(std::span<const Currency> currencies) const;

  struct Addition {
    std::string table;
    bool needs_rates = false;
    // A new file is then readable by its owner alone.
    bool holds_secret = false;
  };
  // Replaces the file in one step, and only by a valid one. What others have saved meanwhile is kept.
  Result<void> append(const Addition& addition) const;

 private:
  std::string path_;
  bool exists_ = false;
  config::Node root_;
  std::vector<std::string> disabled_;
  config::Config settings_;
};

}  // namespace pb::adding
