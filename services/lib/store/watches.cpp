#include "services/lib/store/watches.h"

#include "services/lib/store/cells.h"
#include "services/lib/store/memory_json.h"

namespace pb::store {
namespace {

constexpr std::string_view kWatchColumns =
    "id, owner, created_at, definition, currency, revision, best, problem, last_point, checked_at, next_check_at";

// The memory follows the other columns, if it is wanted.
Watch watch_in(const sql::Row& row) {
  constexpr std::size_t kMemoryColumn = 11;
  Watch watch{.id = row[0].text,
              .owner = row[1].text,
              .created_at = time_in(row[2]),
              .currency = Currency::parse(row[4].text),
              .revision = number_in(row[5]),
              .memory = row.size() > kMemoryColumn ? read_memory(row[kMemoryColumn].text) : alerting::Memory(),
              .best = row[6].text,
              .problem = row[7].text,
              .last_point = number_in(row[8]),
              .checked_at = time_if_any(row[9]),
              .next_check_at = time_if_any(row[10])};
  // A row that was damaged by hand reads as a watch of nothing, and does not hold up the others.
  if (const auto document = json::parse(row[3].text))
    watch.definition = read_definition(document->root()).value_or(Definition());
  return watch;
}

std::vector<Watch> watches_in(const std::vector<sql::Row>& rows) {
  std::vector<Watch> watches;
  watches.reserve(rows.size());
  for (const sql::Row& row : rows) watches.push_back(watch_in(row));
  return watches;
}

std::string definition_text(const Watch& watch) {
  json::Writer out;
  write_definition(out.begin_object(), watch.definition);
  return out.end_object().take();
}

std::optional<std::string_view> currency_code(const Watch& watch) {
  return watch.currency ? std::optional(watch.currency->code()) : std::nullopt;
}

}  // namespace

void insert_watch(sql::Session& session, const Watch& watch) {
  session.run(
      "INSERT INTO watches (id, owner, created_at, definition, currency, revision, memory, last_point, next_check_at,"
      " leased_until) VALUES ($1, $2, $3, $4, $5, 0, $6, 0, $7, 0)",
      {watch.id, watch.owner, watch.created_at, definition_text(watch), currency_code(watch),
       write_memory(watch.memory), watch.next_check_at});
}

bool update_watch(sql::Session& session, Watch& watch) {
  const auto updated = session.run(
      "UPDATE watches SET revision = revision + 1, definition = $3, currency = $4, memory = $5, best = $6,"
      " problem = $7, last_point = $8, checked_at = $9, next_check_at = $10, leased_until = 0"
      " WHERE id = $1 AND revision = $2 RETURNING revision",
      {watch.id, watch.revision, definition_text(watch), currency_code(watch), write_memory(watch.memory),
       null_if_empty(watch.best), null_if_empty(watch.problem), watch.last_point, watch.checked_at,
       watch.next_check_at});
  if (!updated.empty()) ++watch.revision;
  return !updated.empty();
}

void delete_watch(sql::Session& session, std::string_view id) {
  session.run("DELETE FROM watches WHERE id = $1", {id});
}

std::optional<Watch> find_watch(sql::Session& session, std::string_view id) {
  const auto rows = session.run(cat("SELECT ", kWatchColumns, ", memory FROM watches WHERE id = $1"), {id});
  return rows.empty() ? std::nullopt : std::optional(watch_in(rows.front()));
}

std::vector<Watch> list_watches(sql::Session& session, std::string_view owner) {
  return watches_in(
      session.run(cat("SELECT ", kWatchColumns, " FROM watches WHERE owner = $1 ORDER BY created_at, id"), {owner}));
}

std::size_t count_watches(sql::Session& session, std::string_view owner) {
  return static_cast<std::size_t>(
      number_in(session.run("SELECT count(*) FROM watches WHERE owner = $1", {owner})[0][0]));
}

std::size_t count_due(sql::Session& session, UtcTime time, UtcTime now, std::size_t count_max) {
  const auto rows = session.run(
      "SELECT count(*) FROM (SELECT 1 FROM watches WHERE next_check_at <= $1 AND leased_until < $2 LIMIT $3) AS due",
      {time, now, count_max});
  return static_cast<std::size_t>(number_in(rows[0][0]));
}

std::vector<Watch> lease_due(sql::Session& session, std::size_t count_max, UtcTime now, UtcTime until) {
  return watches_in(session.run(cat("UPDATE watches SET leased_until = $1 WHERE id IN (SELECT id FROM watches"
                                    " WHERE next_check_at <= $2 AND leased_until < $2 ORDER BY next_check_at LIMIT $3)"
                                    " RETURNING ",
                                    kWatchColumns, ", memory"),
                                {until, now, count_max}));
}

void move_lease(sql::Session& session, const Watch& watch, UtcTime until) {
  session.run("UPDATE watches SET leased_until = $1 WHERE id = $2 AND revision = $3",
              {until, watch.id, watch.revision});
}

}  // namespace pb::store
