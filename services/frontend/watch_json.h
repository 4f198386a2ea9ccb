#pragma once

#include "common/config/watches.h"
#include "services/lib/store/alerts.h"
#include "services/lib/store/points.h"

// Watches, their history and their alerts as the HTTP API shows them.
namespace pb::frontend {

std::string watch_json(const store::Watch& watch);
std::string watches_json(const std::vector<store::Watch>& watches);

// With `has_more`, it says where the next page starts.
std::string history_json(const store::Watch& watch, const std::vector<store::StoredPoint>& points, bool has_more);
std::string alerts_json(const std::vector<store::AlertRecord>& records, bool has_more);
std::string channels_json(const std::vector<config::Channel>& channels);

inline constexpr std::string_view kHistoryCsvHeading =
    "id,observed_at,retailer,offer_id,state,total,assumed,currency,url\r\n";
std::string history_csv_rows(const store::Watch& watch, const std::vector<store::StoredPoint>& points);

}  // namespace pb::frontend
