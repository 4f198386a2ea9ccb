#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "proto/call_ledger.h"

namespace pb::worker {

// A worker's part in keeping quotas across brokers. It carries each retailer's call ledger from broker to broker, names
// the one home broker that may grant its calls, and honours no other's grant. It has no socket or clock.
// A WorkerLoop owns it, and uses it on its loop.
class QuotaRelay {
 public:
  // `origin` names this run of this worker.
  QuotaRelay(std::string origin, std::size_t brokers, TimePoint now)
      : origin_(std::move(origin)), names_(brokers), patience_ends_(now + wire::kSilenceLimit) {}

  // Each returns whether homes may have moved. Brokers must then be told, and open permits asked for again.
  bool on_welcome(std::size_t broker, const wire::Welcome& welcome, TimePoint now);
  bool on_lost(std::size_t broker);

  // Returns whether the job grants a call.
  bool on_job(std::size_t broker, const wire::Job& job, TimePoint now);
  // Returns whether the answer holds. The grant of a broker that is no longer the home does not.
  bool on_permit(std::size_t broker, const wire::Permit& permit, TimePoint now);
  void on_throttled(const std::string& retailer, std::string_view digest, Millis retry_after, TimePoint now);

  // Nothing while no broker answers, or one that may know of earlier calls has had no time to.
  std::optional<std::size_t> home(std::string_view retailer) const;
  // Adds the ledger and the home to what is announced to that broker.
  void complete(wire::Announcement& announcement, std::size_t broker, TimePoint now);

 private:
  void merge(const std::string& retailer, const wire::Usage& usage, TimePoint now);
  wire::CallLedger& ledger(const std::string& retailer);

  const std::string origin_;
  // Of the brokers that answer.
  std::vector<std::optional<std::string>> names_;
  const TimePoint patience_ends_;
  bool decided_ = false;
  // Whether a broker has come or gone since the homes were decided.
  bool moved_ = false;
  std::map<std::string, wire::CallLedger> ledgers_;
};

}  // namespace pb::worker
