#include "services/worker/reading/table_reader.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

class SqlSource final : public Source {
 public:
  SqlSource(const config::Retailer& retailer, Environment& environment)
      : retailer_(retailer), settings_(std::get<config::SqlSettings>(retailer.source)), environment_(environment) {}

  Task<Reading> read(Call& call) override {
    const TimePoint deadline = call.allowance.deadline.value_or(Clock::now() + retailer_.policy.timeout);
    Reading reading;
    const Environment::Work work = [&](const Environment::Cancelled& cancelled) {
      reading = run(call, deadline, cancelled);
    };
    co_await environment_.run_blocking(work, deadline);
    co_return reading;
  }

 private:
  Reading run(const Call& call, TimePoint deadline, const Environment::Cancelled& cancelled) {
    Reading reading;
    OfferReader offers(retailer_, "", call.sink);
    offers.notes().format = "SQL";
    TableReader table(offers, "row");
    std::size_t rows = 0;
    const auto take = [&](const Row& row) {
      reading.truncated = rows++ > kSqlRowsMax;
      if (!reading.truncated) table.add(row);
      return table.has_header() && !reading.truncated;
    };
    environment_.datasource(settings_.datasource).run({settings_.statement, call.query, deadline, cancelled, take});
    table.finish();
    reading.notes = offers.finish();
    return reading;
  }

  const config::Retailer& retailer_;
  const config::SqlSettings& settings_;
  Environment& environment_;
};

}  // namespace

std::unique_ptr<Source> make_sql_source(const config::Retailer& retailer, Environment& environment) {
  return std::make_unique<SqlSource>(retailer, environment);
}

}  // namespace pb::worker
