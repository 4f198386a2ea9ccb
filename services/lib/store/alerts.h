#pragma once

#include "services/lib/store/watches.h"

// The statements on the tables `alerts`, `deliveries` and `outages`. Call them inside Store::read() or Store::write().
namespace pb::store {

// An alert, worded and ready for any channel.
struct Alert {
  std::string id;
  std::int64_t number = 0;
  std::string owner;
  std::string watch_id;
  std::string type;
  UtcTime created_at;
  std::string title;
  std::string message;
  std::string link;
  // JSON.
  std::string data;
};

enum class DeliveryState : std::uint8_t { kPending, kDelivered, kFailed };
inline constexpr auto kDeliveryStateNames = enum_names<DeliveryState>("pending", "delivered", "failed");

struct Delivery {
  std::string channel;
  DeliveryState state = DeliveryState::kPending;
  int attempts = 0;
  std::optional<UtcTime> attempted_at;
  // Nothing unless it is pending.
  std::optional<UtcTime> next_attempt_at;
  // Of the last attempt.
  std::string error;
};

struct AlertRecord {
  Alert alert;
  std::vector<Delivery> deliveries;
};

// Numbers the alert, and queues it for the channels. Each gets the alerts of one subject in order.
void insert_alert(sql::Session& session, const Alert& alert, std::string_view subject,
                  const std::vector<std::string>& channels);
// Newest first: those whose number is under `before`, of one watch or, if `watch_id` is empty, of all.
std::vector<AlertRecord> list_alerts(sql::Session& session, std::string_view owner, std::string_view watch_id,
                                     std::int64_t before, std::size_t count_max);

// The alert that the channel should get next, with that one delivery.
std::optional<AlertRecord> next_delivery(sql::Session& session, std::string_view channel, UtcTime now);
// Does nothing once the delivery is no longer pending.
void update_delivery(sql::Session& session, const Alert& alert, const Delivery& delivery);
// Gives up the deliveries of alerts from before `give_up_before`, and removes those from before `remove_before`.
void expire_alerts(sql::Session& session, UtcTime give_up_before, UtcTime remove_before);
// The pending deliveries whose last attempt failed.
std::size_t count_failing_deliveries(sql::Session& session, std::string_view channel);

// One owner's share of an outage.
struct Audience {
  // One of the owner's watches that found the source broken.
  std::string watch_id;
  std::vector<std::string> channels;
};

// Notes that the watch has found the source broken. Nothing if its owner and all its channels have been told already.
std::optional<Audience> join_outage(sql::Session& session, const Watch& watch, std::string_view source);
// Ends the outage, and gives those who were told of it. No channel is named twice.
std::vector<Audience> end_outage(sql::Session& session, std::string_view source);

}  // namespace pb::store
