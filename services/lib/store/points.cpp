#include "services/lib/store/points.h"

#include "services/lib/store/cells.h"

namespace pb::store {
namespace {

constexpr std::string_view kPointColumns =
    "number, observed_at, source, retailer, offer_id, state, total, assumed, sort_key";

std::vector<StoredPoint> points_in(std::vector<sql::Row> rows) {
  std::vector<StoredPoint> points;
  points.reserve(rows.size());
  for (sql::Row& row : rows) {
    const auto state = alerting::kPointStateNames.find(row[5].text).value_or(alerting::PointState::kUnreadable);
    points.push_back(
        {{time_in(row[1]), std::move(row[2].text), std::move(row[3].text), std::move(row[4].text), state,
          Decimal::parse(row[6].text), Decimal::parse(row[7].text).value_or(Decimal()), !row[8].text.empty()},
         number_in(row[0])});
  }
  return points;
}

std::vector<StoredPoint> select_points(sql::Session& session, std::string_view rest, sql::Arguments arguments) {
  return points_in(
      session.run(cat("SELECT ", kPointColumns, " FROM points WHERE watch_id = $1 AND ", rest), arguments));
}

void append_points(std::vector<StoredPoint>& points, std::vector<StoredPoint> more) {
  points.insert(points.end(), std::move_iterator(more.begin()), std::move_iterator(more.end()));
}

// For each source, the point that was in force at `time`, and also the lowest point since.
std::vector<StoredPoint> first_and_lowest(sql::Session& session, const Watch& watch, UtcTime time) {
  auto points = select_points(session, "sort_key IS NOT NULL AND observed_at >= $2 ORDER BY sort_key LIMIT 1",
                              {watch.id, std::max(time, watch.memory.comparable_since)});
  for (const alerting::SourceMemory& source : watch.memory.sources) {
    append_points(
        points,
        select_points(session, "source = $2 AND observed_at < $3 ORDER BY observed_at DESC, number DESC LIMIT 1",
                      {watch.id, source.source, time}));
  }
  return points;
}

// Gives the columns of kPointColumns. Only the offer's ID, which comes last, can hold a comma.
sql::Row unpack_point(std::string_view text, std::string_view source) {
  constexpr std::size_t kSourceColumn = 2;
  constexpr std::size_t kOfferColumn = 4;
  constexpr std::array<std::size_t, 7> kColumnsInText = {0, 1, 3, 5, 6, 7, 8};
  sql::Row row(kColumnsInText.size() + 2);
  for (const std::size_t column : kColumnsInText) {
    row[column].text = text.substr(0, text.find(','));
    text.remove_prefix(std::min(row[column].text.size() + 1, text.size()));
  }
  row[kSourceColumn].text = source;
  row[kOfferColumn].text = text;
  return row;
}

std::vector<StoredPoint> sample_source(sql::Session& session, std::string_view watch_id, std::string_view source,
                                       UtcTime since, UtcTime now, std::size_t samples) {
  const sql::Row first = session.run(
      "SELECT count(*), min(observed_at) FROM (SELECT observed_at FROM points"
      " WHERE watch_id = $1 AND source = $2 AND observed_at >= $3 ORDER BY observed_at LIMIT $4) AS earliest",
      {watch_id, source, since, samples + 1})[0];
  if (static_cast<std::size_t>(number_in(first[0])) <= samples)
    return select_points(session, "source = $2 AND observed_at >= $3", {watch_id, source, since});
  const UtcTime start = time_in(first[1]);
  const std::int64_t step =
      std::max<std::int64_t>((now - start).count(), 0) / static_cast<std::int64_t>(samples - 1) + 1;
  // Each moment costs one step down an index. Such a subquery gives one value, so a point comes as one text: joining
  // its number to the table instead would let a planner with old statistics scan the whole history.
  const auto texts = session.run(
      "WITH RECURSIVE moments (moment) AS"
      " (SELECT CAST($3 AS BIGINT) UNION ALL SELECT moment + $4 FROM moments WHERE moment < $5)"
      " SELECT (SELECT number || ',' || observed_at || ',' || retailer || ',' || state || ',' || coalesce(total, '')"
      " || ',' || coalesce(assumed, '') || ',' || coalesce(CAST(sort_key AS TEXT), '') || ',' || coalesce(offer_id, '')"
      " FROM points WHERE watch_id = $1 AND source = $2 AND observed_at <= moment"
      " ORDER BY observed_at DESC, number DESC LIMIT 1) FROM moments",
      {watch_id, source, start, step, now});
  std::vector<sql::Row> rows;
  for (const sql::Row& text : texts) {
    if (!text[0].text.empty()) rows.push_back(unpack_point(text[0].text, source));
  }
  return points_in(std::move(rows));
}

}  // namespace

void insert_points(sql::Session& session, std::string_view watch_id, std::int64_t first_number,
                   const std::vector<alerting::Point>& points) {
  for (const alerting::Point& point : points) {
    const std::string total = point.total ? point.total->to_string() : "";
    const std::string assumed = point.assumed.is_zero() ? "" : point.assumed.to_string();
    const auto sort_key =
        point.is_believed ? std::optional((point.total.value() + point.assumed).approximate()) : std::nullopt;
    session.run(
        cat("INSERT INTO points (watch_id, ", kPointColumns, ") VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)"),
        {watch_id, first_number++, point.observed_at, point.source, point.retailer, null_if_empty(point.offer_id),
         alerting::kPointStateNames[point.state], null_if_empty(total), null_if_empty(assumed), sort_key});
  }
}

std::optional<StoredPoint> delete_point(sql::Session& session, std::string_view watch_id, std::int64_t number) {
  auto points = points_in(session.run(
      cat("DELETE FROM points WHERE watch_id = $1 AND number = $2 RETURNING ", kPointColumns), {watch_id, number}));
  return points.empty() ? std::nullopt : std::optional(std::move(points.front()));
}

void doubt_points(sql::Session& session, std::string_view watch_id, const OfferRef& offer) {
  session.run(
      "UPDATE points SET state = 'suspect', sort_key = NULL"
      " WHERE watch_id = $1 AND retailer = $2 AND offer_id = $3 AND state = 'priced'",
      {watch_id, offer.retailer, offer.id});
}

std::vector<StoredPoint> list_points(sql::Session& session, std::string_view watch_id, UtcTime since,
                                     std::int64_t after, std::size_t count_max) {
  return select_points(session, "number > $2 AND observed_at >= $3 ORDER BY number LIMIT $4",
                       {watch_id, after, since, count_max});
}

std::vector<StoredPoint> sample_points(sql::Session& session, const Watch& watch, UtcTime since, UtcTime now,
                                       std::size_t samples) {
  std::vector<StoredPoint> points = first_and_lowest(session, watch, since);
  for (const alerting::SourceMemory& source : watch.memory.sources)
    append_points(points, sample_source(session, watch.id, source.source, since, now, samples));
  std::ranges::sort(points, {}, &StoredPoint::number);
  points.erase(std::ranges::unique(points, {}, &StoredPoint::number).begin(), points.end());
  return points;
}

std::optional<Decimal> lowest_total(sql::Session& session, const Watch& watch, UtcTime since) {
  std::optional<Decimal> lowest;
  for (const StoredPoint& point : first_and_lowest(session, watch, since)) {
    if (!point.is_believed || !point.total || point.observed_at < watch.memory.comparable_since) continue;
    const Decimal total = *point.total + point.assumed;
    lowest = std::min(total, lowest.value_or(total));
  }
  return lowest;
}

}  // namespace pb::store
