#pragma once

#include <functional>
#include <optional>

#include "common/config/change_watch.h"
#include "common/config/live.h"
#include "services/cli/commands.h"

namespace pb::cli {

// Loads a service's configuration, and again whenever it changes. A faulty one is refused, and the last good one stays
// in force. A child of `up` follows the orders of `up` in place of the file. The main thread owns and calls it.
class Reloader {
 public:
  // Call look() this often.
  static constexpr Duration kLookInterval = 200ms;
  // Throws ConfigError for settings that this process cannot use.
  using Check = std::function<void(const config::Config&)>;

  // Throws ConfigError.
  Reloader(ServiceFlags flags, config::Parts parts, Check check = {});

  const config::Live& live() const { return *live_; }
  // What the settings in force were read from.
  const config::Source& source() const { return source_; }

  // Returns whether other settings are now in force. After SIGHUP, `at_once` reads the file whatever its state.
  bool look(bool at_once);

 private:
  bool follow_file(bool at_once);
  bool follow_orders();
  bool take_up(config::Source source);
  config::Config load(const config::Source& source) const;
  void refuse(const std::string& why);
  void join_group(const std::vector<std::vector<std::string>>& groups);

  const ServiceFlags flags_;
  config::Parts parts_;
  const Check check_;
  std::optional<config::ChangeWatch> watch_;
  config::Source source_;
  std::optional<config::Live> live_;
  TimePoint next_retry_ = TimePoint::max();
};

}  // namespace pb::cli
