#include "services/worker/reading/table_reader.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

class SqlSource final : public Source {
 public:
  SqlSource(const config::Retailer& retailer, SourceRuntime& runtime)
      : retailer_(retailer), settings_(std::get<config::SqlSettings>(retailer.source)), runtime_(runtime) {}

  Task<SourceReport> read(SourceRequest& call) override {
    const TimePoint deadline = call.budget.deadline.value_or(Clock::now() + retailer_.policy.timeout);
    SourceReport reading;
    const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& cancelled) {
      reading = run(call, deadline, cancelled);
    };
    co_await runtime_.run_blocking(work, deadline);
    co_return reading;
  }

 private:
  SourceReport run(const SourceRequest& call, TimePoint deadline, const SourceRuntime::Cancelled& cancelled) {
    SourceReport reading;
    OfferReader offers(retailer_, "", call.sink);
    offers.notes().format = "SQL";
    TableReader table(offers, "row");
    std::size_t rows = 0;
    const auto take = [&](const Row& row) {
      reading.truncated = rows++ > kSqlRowsMax;
      if (!reading.truncated) table.add(row);
      return table.has_header() && !reading.truncated;
    };
    runtime_.datasource(settings_.datasource).run({settings_.statement, call.query, deadline, cancelled, take});
    table.finish();
    reading.notes = offers.finish();
    return reading;
  }

  const config::Retailer& retailer_;
  const config::SqlSettings& settings_;
  SourceRuntime& runtime_;
};

}  // namespace

std::unique_ptr<Source> make_sql_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  return std::make_unique<SqlSource>(retailer, runtime);
}

}  // namespace pb::worker
