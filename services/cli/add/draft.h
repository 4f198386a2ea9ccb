#pragma once

#include <string>
#include <string_view>

#include "common/config/retailer.h"
#include "common/infra/http/message.h"

namespace pb::adding {

// The settings of a retailer that is not in the configuration yet, in the order in which they are written.
class Draft {
 public:
  // The text is read back exactly, whatever it holds.
  Draft& set(std::string_view key, std::string_view text);
  // For text that the user typed, in which ${NAME} reads the environment.
  Draft& set_typed(std::string_view key, std::string_view text);
  Draft& set_list(std::string_view key, std::string_view only_item);
  Draft& set_true(std::string_view key);
  // Takes the other's settings in place of its own.
  Draft& take(const Draft& other);

  // The settings with these keys, or within tables of these keys.
  Draft only(std::initializer_list<std::string_view> keys) const;
  bool has(std::string_view key) const;
  // "[retailers.NAME]", and a line for each setting.
  std::string table(std::string_view name) const;
  // As a worker would read it from a file in `folder`. Throws ConfigError.
  config::Retailer load(const std::string& folder) const;

 private:
  Draft& put(std::string_view key, std::string value);

  // Each value is TOML.
  http::Pairs settings_;
};

}  // namespace pb::adding
