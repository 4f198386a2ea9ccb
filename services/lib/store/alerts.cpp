#include "services/lib/store/alerts.h"

#include <map>

#include "services/lib/store/cells.h"

namespace pb::store {
namespace {

constexpr std::string_view kAlertColumns =
    "id, number, owner, watch_id, type, created_at, title, message, link, data,"
    " channel, state, attempts, attempted_at, next_attempt_at, error";

// The rows of one alert must follow each other.
std::vector<AlertRecord> alerts_in(const std::vector<sql::Row>& rows) {
  std::vector<AlertRecord> records;
  for (const sql::Row& row : rows) {
    if (records.empty() || records.back().alert.id != row[0].text) {
      records.push_back({{row[0].text, number_in(row[1]), row[2].text, row[3].text, row[4].text, time_in(row[5]),
                          row[6].text, row[7].text, row[8].text, row[9].text}});
    }
    if (const auto state = kDeliveryStateNames.find(row[11].text)) {
      records.back().deliveries.push_back({row[10].text, *state, static_cast<int>(number_in(row[12])),
                                           time_if_any(row[13]), time_if_any(row[14]), row[15].text});
    }
  }
  return records;
}

}  // namespace

void insert_alert(sql::Session& session, const Alert& alert, std::string_view subject,
                  const std::vector<std::string>& channels) {
  const std::int64_t number = number_in(session.run("SELECT max(number) FROM alerts")[0][0]) + 1;
  session.run(
      "INSERT INTO alerts (id, number, owner, watch_id, type, created_at, title, message, link, data)"
      " VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
      {alert.id, number, alert.owner, alert.watch_id, alert.type, alert.created_at, alert.title, alert.message,
       null_if_empty(alert.link), alert.data});
  for (const std::string& channel : channels) {
    session.run(
        "INSERT INTO deliveries (alert_number, channel, subject, state, attempts, next_attempt_at)"
        " VALUES ($1, $2, $3, 'pending', 0, $4)",
        {number, channel, subject, alert.created_at});
  }
}

std::vector<AlertRecord> list_alerts(sql::Session& session, std::string_view owner, std::string_view watch_id,
                                     std::int64_t before, std::size_t count_max) {
  return alerts_in(session.run(cat("SELECT ", kAlertColumns,
                                   " FROM (SELECT * FROM alerts WHERE owner = $1 AND $2 IN ('', watch_id)"
                                   " AND number < $3 ORDER BY number DESC LIMIT $4) AS page"
                                   " LEFT JOIN deliveries ON alert_number = number ORDER BY number DESC, channel"),
                               {owner, watch_id, before, count_max}));
}

std::optional<AlertRecord> next_delivery(sql::Session& session, std::string_view channel, UtcTime now) {
  auto records = alerts_in(session.run(
      cat("SELECT ", kAlertColumns,
          " FROM deliveries AS due JOIN alerts ON number = alert_number"
          " WHERE channel = $1 AND next_attempt_at <= $2 AND NOT EXISTS (SELECT 1 FROM deliveries AS earlier"
          " WHERE earlier.channel = $1 AND earlier.subject = due.subject"
          " AND earlier.alert_number < due.alert_number AND earlier.next_attempt_at IS NOT NULL)"
          " ORDER BY next_attempt_at LIMIT 1"),
      {channel, now}));
  return records.empty() ? std::nullopt : std::optional(std::move(records.front()));
}

void update_delivery(sql::Session& session, const Alert& alert, const Delivery& delivery) {
  session.run(
      "UPDATE deliveries SET state = $3, attempts = $4, attempted_at = $5, next_attempt_at = $6, error = $7"
      " WHERE alert_number = $1 AND channel = $2 AND state = 'pending'",
      {alert.number, delivery.channel, kDeliveryStateNames[delivery.state], delivery.attempts, delivery.attempted_at,
       delivery.next_attempt_at, null_if_empty(delivery.error)});
}

void expire_alerts(sql::Session& session, UtcTime give_up_before, UtcTime remove_before) {
  session.run(
      "UPDATE deliveries SET state = 'failed', next_attempt_at = NULL,"
      " error = coalesce(error, 'no watcher with this channel was running')"
      " WHERE next_attempt_at IS NOT NULL AND (SELECT created_at FROM alerts WHERE number = alert_number) < $1",
      {give_up_before});
  session.run("DELETE FROM alerts WHERE created_at < $1", {remove_before});
}

std::size_t count_failing_deliveries(sql::Session& session, std::string_view channel) {
  const auto rows = session.run(
      "SELECT count(*) FROM deliveries WHERE channel = $1 AND next_attempt_at IS NOT NULL AND error IS NOT NULL",
      {channel});
  return static_cast<std::size_t>(number_in(rows[0][0]));
}

std::optional<Audience> join_outage(sql::Session& session, const Watch& watch, std::string_view source) {
  const auto join_as = [&](std::string_view channel) {
    session.run("INSERT INTO outages (source, channel, owner, watch_id) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                {source, channel, watch.owner, watch.id});
  };
  const bool owner_knows = !session
                                .run("SELECT 1 FROM outages WHERE source = $1 AND channel = '' AND owner = $2 LIMIT 1",
                                     {source, watch.owner})
                                .empty();
  join_as("");
  Audience audience{watch.id};
  for (const std::string& channel : watch.definition.channels) {
    if (session.run("SELECT 1 FROM outages WHERE source = $1 AND channel = $2 LIMIT 1", {source, channel}).empty())
      audience.channels.push_back(channel);
    join_as(channel);
  }
  return owner_knows && audience.channels.empty() ? std::nullopt : std::optional(std::move(audience));
}

std::vector<Audience> end_outage(sql::Session& session, std::string_view source) {
  std::map<std::string, Audience> by_owner;
  std::vector<std::string> told = {""};
  for (const sql::Row& row :
       session.run("DELETE FROM outages WHERE source = $1 RETURNING owner, watch_id, channel", {source})) {
    Audience& audience = by_owner.try_emplace(row[0].text, Audience{row[1].text}).first->second;
    if (!has(told, row[2].text)) audience.channels.push_back(told.emplace_back(row[2].text));
  }
  std::vector<Audience> audiences;
  audiences.reserve(by_owner.size());
  for (auto& [owner, audience] : by_owner) audiences.push_back(std::move(audience));
  return audiences;
}

}  // namespace pb::store
