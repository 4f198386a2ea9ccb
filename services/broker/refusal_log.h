#pragma once

#include <array>

#include "common/infra/runtime/metrics.h"
#include "proto/transport/socket.h"

namespace pb::broker {

// Counts the connections that the broker refuses. A refused peer tries again and again, so each cause is logged at most
// once a minute. The BrokerService owns it, and uses it on its loop.
class RefusalLog {
 public:
  void add(wire::Socket::Refusal cause, std::string_view peer, TimePoint now);
  void write_metrics(MetricsPage& page) const;

 private:
  struct Tally {
    std::uint64_t count = 0;
    TimePoint next_line = TimePoint::min();
  };

  std::array<Tally, 3> by_cause_;
};

}  // namespace pb::broker
