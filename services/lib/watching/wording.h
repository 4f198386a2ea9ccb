#pragma once

#include "services/lib/search/search_result.h"
#include "services/lib/store/alerts.h"

// Words alerts for people, and gives each a new ID.
namespace pb::watching {

// The entry is the offer that the alert is about, in its ranking.
store::Alert offer_alert(const store::Watch& watch, const alerting::Alert& decided, const ranking::Entry& entry,
                         const ranking::Ranking& ranking, UtcTime now);
// The type is `source.broken` or `source.recovered`.
store::Alert source_alert(const store::Watch& watch, alerting::AlertType type, const alerting::SourceReading& source,
                          UtcTime now);
store::Alert test_alert(std::string_view channel, UtcTime now);

}  // namespace pb::watching
