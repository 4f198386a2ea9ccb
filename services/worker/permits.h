#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "common/infra/runtime/event_loop.h"
#include "proto/messages.h"

namespace pb::worker {

// A worker's open requests for permits. Use it on its loop only.
class Permits {
 public:
  // Returns false if no broker can be asked at the moment.
  using Send = std::function<bool(const wire::PermitRequest&)>;

  explicit Permits(EventLoop& loop) : timer_(loop, [this] { on_timer(); }) {}

  // `done` runs once, later, and by the deadline.
  void ask(std::string retailer, TimePoint deadline, Send send, std::function<void(bool)> done);
  // False if nobody waits for it.
  bool on_permit(const wire::Permit& permit);
  // After a home may have moved, away from a broker that holds requests.
  void ask_again();
  void refuse_all();

 private:
  struct PendingPermit {
    std::string retailer;
    TimePoint deadline;
    Send send;
    std::function<void(bool)> done;
    bool sent = false;
  };

  static void try_sending(std::int64_t number, PendingPermit& permit);
  void on_timer();

  Timer timer_;
  std::map<std::int64_t, PendingPermit> pending_;
  std::int64_t last_number_ = 0;
};

}  // namespace pb::worker
