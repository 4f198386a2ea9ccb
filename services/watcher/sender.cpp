#include "services/watcher/sender.h"

#include "common/domain/alerting/schedule.h"
#include "common/infra/runtime/log.h"
#include "services/lib/watching/channels.h"

namespace pb::watcher {
namespace {

constexpr Duration kPollEvery = 250ms;
constexpr Seconds kDeliveryLease = watching::kSendTimeMax + 2s;
constexpr Millis kFirstResend = 1s;
constexpr Millis kLongestResend = 30min;

}  // namespace

Result<Duration, store::StoreError> Sender::step() {
  if (!unrecorded_) {
    const auto due =
        store_.read([&](sql::Session& session) { return store::next_delivery(session, channel_.name, utc_now()); });
    if (!due) return due.error();
    if (!*due) return kPollEvery;
    auto leased = store_.write([&](sql::Session& session) { return lease_next(session); });
    if (!leased) return leased.error();
    if (!*leased) return kPollEvery;
    attempt(unrecorded_.emplace(std::move(**leased)));
  }
  const auto recorded = store_.write([&](sql::Session& session) {
    store::update_delivery(session, unrecorded_->alert, unrecorded_->deliveries.front());
  });
  if (!recorded) return recorded.error();
  unrecorded_.reset();
  return Duration::zero();
}

std::optional<store::AlertRecord> Sender::lease_next(sql::Session& session) const {
  const UtcTime now = utc_now();
  auto record = store::next_delivery(session, channel_.name, now);
  if (!record) return std::nullopt;
  store::Delivery& delivery = record->deliveries.front();
  ++delivery.attempts;
  delivery.attempted_at = now;
  delivery.next_attempt_at = now + kDeliveryLease;
  store::update_delivery(session, record->alert, delivery);
  return record;
}

void Sender::attempt(store::AlertRecord& record) {
  store::Delivery& delivery = record.deliveries.front();
  const auto sent = watching::send_alert(channel_, record.alert);
  if (sent) {
    ++delivered_;
    delivery.state = store::DeliveryState::kDelivered;
    delivery.next_attempt_at.reset();
    delivery.error.clear();
    return;
  }
  ++failed_;
  delivery.next_attempt_at = utc_now() + alerting::wait_after(delivery.attempts, Backoff(kFirstResend, kLongestResend));
  delivery.error = sent.error().message;
  log::warning("an alert was not delivered",
               {{"channel", channel_.name}, {"alert", record.alert.id}, {"error", delivery.error}});
}

void Sender::write_metrics(MetricsPage& page) const {
  constexpr MetricsPage::Name kAttempts{"alert_attempts_total", "Attempts to deliver an alert, by outcome."};
  page.counter(kAttempts, delivered_, {{"channel", channel_.name}, {"outcome", "delivered"}});
  page.counter(kAttempts, failed_, {{"channel", channel_.name}, {"outcome", "failed"}});
}

}  // namespace pb::watcher
