#pragma once

#include <optional>

#include "common/infra/base/result.h"
#include "proto/messages.h"

namespace pb::broker {

// Decides when a new broker can take over from another, and when one that was told to stop may exit. Together these
// let brokers be replaced one at a time without a failed search. The Broker owns it and calls it on its loop.
class Handover {
 public:
  // A process that cannot reach a broker replaces its socket after kSilenceLimit, and may then need to try a second
  // key. So this long after the first front end and worker have connected, the others have too.
  static constexpr Duration kConnectTime = 2 * wire::kSilenceLimit;
  // A hung shop, or front ends that have no other broker, must not keep a broker from stopping.
  static constexpr Duration kDrainTimeMax = 10s;

  // What the broker has at the moment.
  struct Load {
    bool has_frontend = false;
    // One that offers slots.
    bool has_worker = false;
    bool has_jobs = false;
  };

  void on_heartbeat(const Load& load, TimePoint now);
  void on_request(TimePoint now) { last_request_ = now; }
  // The error says what is still missing.
  Result<void> readiness(TimePoint now) const;

  void begin_leaving(TimePoint now) { leaving_since_ = last_request_ = now; }
  bool is_leaving() const { return leaving_since_.has_value(); }
  // True once the front ends have turned to another broker and the last job has ended, or after kDrainTimeMax.
  bool may_exit(const Load& load, TimePoint now) const;

 private:
  Load load_;
  std::optional<TimePoint> connected_since_;
  std::optional<TimePoint> leaving_since_;
  TimePoint last_request_;
};

}  // namespace pb::broker
