#include "common/domain/alerting/schedule.h"

#include "common/infra/base/hash.h"

namespace pb::alerting {
namespace {

constexpr Seconds kFirstRetry = 1min;

}  // namespace

Seconds wait_after(int failures, Backoff backoff) {
  // Any back-off has reached its limit after so many.
  constexpr int kDoublingsMax = 40;
  for (int earlier = 1; earlier < std::min(failures, kDoublingsMax); ++earlier) backoff.next();
  return std::chrono::ceil<Seconds>(backoff.next());
}

UtcTime next_check_at(std::string_view watch_id, Seconds every, int retries, UtcTime now) {
  const auto own_share_of = [&](Seconds span) {
    return Seconds(stable_hash(watch_id) % static_cast<std::uint64_t>(span.count()));
  };
  if (retries > 0) {
    const Seconds wait = wait_after(retries, Backoff(kFirstRetry, every));
    if (2 * wait <= every) return now + wait + own_share_of(wait);
  }
  const Seconds past_own_place = (now.time_since_epoch() + every - own_share_of(every)) % every;
  const Seconds shift = past_own_place <= every / 2 ? -past_own_place : every - past_own_place;
  return now + every + std::clamp(shift, -every / 10, every / 10);
}

}  // namespace pb::alerting
