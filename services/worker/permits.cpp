#include "services/worker/permits.h"

#include <utility>
#include <vector>

namespace pb::worker {
namespace {

constexpr Duration kSweepInterval = 25ms;

}  // namespace

void Permits::ask(std::string retailer, TimePoint deadline, Send send, std::function<void(bool)> done) {
  if (pending_.empty()) timer_.set_after(kSweepInterval);
  PendingPermit& permit = pending_[++last_number_] = {std::move(retailer), deadline, std::move(send), std::move(done)};
  try_sending(last_number_, permit);
}

void Permits::try_sending(std::int64_t number, PendingPermit& permit) {
  const Millis budget = to_millis(permit.deadline - Clock::now());
  if (!permit.sent && budget > 0ms) permit.sent = permit.send({number, permit.retailer, budget});
}

bool Permits::on_permit(const wire::Permit& permit) {
  const auto pending = pending_.extract(permit.permit);
  if (pending.empty()) return false;
  pending.mapped().done(permit.granted);
  return true;
}

void Permits::ask_again() {
  for (auto& [number, permit] : pending_) permit.sent = false;
}

void Permits::refuse_all() {
  for (auto& [number, permit] : std::exchange(pending_, {})) permit.done(false);
}

void Permits::on_timer() {
  std::vector<std::int64_t> expired;
  for (auto& [number, permit] : pending_) {
    try_sending(number, permit);
    if (permit.deadline <= Clock::now()) expired.push_back(number);
  }
  for (const std::int64_t number : expired) on_permit({number, false});
  if (!pending_.empty()) timer_.set_after(kSweepInterval);
}

}  // namespace pb::worker
