#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/infra/runtime/quota.h"

namespace pb::worker {

// Keeps one set of rate limits for each host apart, with the rests that hosts ask for. It has no clock. A `links`
// retailer's source owns it, and calls it on the loop.
class HostQuotas {
 public:
  explicit HostQuotas(std::vector<RateLimit> limits) : limits_(std::move(limits)) {}

  // Books the host's next turn, and gives its time. Nothing, and no booking, if that is not before the deadline.
  std::optional<TimePoint> book(const std::string& host, TimePoint now, TimePoint deadline);
  void rest(const std::string& host, TimePoint until);

 private:
  struct Host {
    Quota quota{50ms};
    // No call is made before it.
    TimePoint earliest;
  };

  void forget_idle_hosts(TimePoint now);

  const std::vector<RateLimit> limits_;
  std::map<std::string, Host> hosts_;
  TimePoint next_sweep_;
};

}  // namespace pb::worker
