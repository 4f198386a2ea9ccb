#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "common/infra/base/rate_limit.h"
#include "proto/messages.h"

namespace pb::wire {

// The calls that one retailer has had lately, and the pause that it has asked for. Every broker and worker of the
// retailer keeps a copy and passes it on, so that a quota holds whichever of them restarts.
//
// Each process writes only its own entries, and numbers its changes. Copies can therefore be merged in any order and
// any number of times. A time is only ever rounded or delayed to a later one, which errs on the shop's side.
// It has no lock: its owner's thread alone uses it.
class CallLedger {
 public:
  // Is told of so many calls, made no later than that time.
  using CallSink = std::function<void(TimePoint, std::int64_t)>;

  // `origin` names this run of this process, and has no dot.
  explicit CallLedger(std::string origin) : origin_(std::move(origin)) {}

  // `limits` must not be empty.
  void record_call(std::span<const RateLimit> limits, TimePoint now);
  // A pause holds only for the settings with that digest. Others may have a valid key, or name another shop.
  void record_pause(std::string_view digest, Millis length, TimePoint now);

  // Takes in another copy, as it was at `taken`. Returns whether it had news.
  bool merge(const Usage& usage, TimePoint taken, const CallSink& on_new_calls = {});
  // What still matters, to be sent or saved.
  Usage usage(TimePoint now) const;
  // Forgets other processes' entries that no longer matter.
  void sweep(TimePoint now);

  void for_each_call(const CallSink& sink) const;
  TimePoint paused_until(std::string_view digest) const;
  // When the last of it stops mattering.
  TimePoint expires() const { return expires_; }

 private:
  struct Group {
    TimePoint latest;
    std::int64_t calls = 0;
  };
  struct Entry {
    std::int64_t version = 0;
    std::int64_t total_calls = 0;
    // Oldest first.
    std::vector<Group> groups;
    TimePoint paused_until = TimePoint::min();
    TimePoint expires = TimePoint::min();
  };

  static void coarsen(std::vector<Group>& groups, std::span<const RateLimit> limits, TimePoint now);
  bool is_own(std::string_view origin) const { return origin.substr(0, origin.find('.')) == origin_; }

  std::string origin_;
  // By origin. That of a pause is followed by a dot and the hash of its digest.
  std::map<std::string, Entry> entries_;
  TimePoint expires_ = TimePoint::min();
};

}  // namespace pb::wire
