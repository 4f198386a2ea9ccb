#pragma once

#include "services/lib/store/watches.h"

// The statements on the table `points`. Call them inside Store::read() or Store::write().
namespace pb::store {

struct StoredPoint : alerting::Point {
  std::int64_t number = 0;
};

// They are numbered from `first_number` on.
void insert_points(sql::Session& session, std::string_view watch_id, std::int64_t first_number,
                   const std::vector<alerting::Point>& points);
// Gives the point that was removed, if there was one.
std::optional<StoredPoint> delete_point(sql::Session& session, std::string_view watch_id, std::int64_t number);
// Marks the offer's prices as suspect, so that they leave the chart and the lowest price.
void doubt_points(sql::Session& session, std::string_view watch_id, const OfferRef& offer);

// Oldest first: those from `since` on whose number is above `after`.
std::vector<StoredPoint> list_points(sql::Session& session, std::string_view watch_id, UtcTime since,
                                     std::int64_t after, std::size_t count_max);
// What a chart of `since` to `now` needs, oldest first. Each source has the point that was in force at `since`, and
// then all of its points or, if it has more than `samples`, those in force at so many evenly spaced moments. The
// lowest point is always among them. The time that it takes hardly depends on the length of the history.
std::vector<StoredPoint> sample_points(sql::Session& session, const Watch& watch, UtcTime since, UtcTime now,
                                       std::size_t samples);
// The lowest believed total, with what was assumed, that was in force at any time from `since` on.
std::optional<Decimal> lowest_total(sql::Session& session, const Watch& watch, UtcTime since);

}  // namespace pb::store
