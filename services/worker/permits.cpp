#include "services/worker/permits.h"

#include <utility>
#include <vector>

namespace pb::worker {
namespace {

constexpr Duration kSweepInterval = 25ms;

}  // namespace

void Permits::ask(std::string retailer, TimePoint deadline, Send send, std::function<void(bool)> done) {
  if (wishes_.empty()) timer_.set_after(kSweepInterval);
  Wish& wish = wishes_[++last_number_] = {std::move(retailer), deadline, std::move(send), std::move(done)};
  try_sending(last_number_, wish);
}

void Permits::try_sending(std::int64_t number, Wish& wish) {
  const Millis budget = to_millis(wish.deadline - Clock::now());
  if (!wish.sent && budget > 0ms) wish.sent = wish.send({number, wish.retailer, budget});
}

bool Permits::on_permit(const wire::Permit& permit) {
  const auto wish = wishes_.extract(permit.permit);
  if (wish.empty()) return false;
  wish.mapped().done(permit.granted);
  return true;
}

void Permits::ask_again() {
  for (auto& [number, wish] : wishes_) wish.sent = false;
}

void Permits::refuse_all() {
  for (auto& [number, wish] : std::exchange(wishes_, {})) wish.done(false);
}

void Permits::on_timer() {
  std::vector<std::int64_t> expired;
  for (auto& [number, wish] : wishes_) {
    try_sending(number, wish);
    if (wish.deadline <= Clock::now()) expired.push_back(number);
  }
  for (const std::int64_t number : expired) on_permit({number, false});
  if (!wishes_.empty()) timer_.set_after(kSweepInterval);
}

}  // namespace pb::worker
