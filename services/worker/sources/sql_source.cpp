#include "services/worker/reading/table_reader.h"
#include "services/worker/sources/kinds.h"

namespace pb::worker {
namespace {

std::vector<sql::Parameter> parameters_of(const Query& query) {
  const auto or_null = [](const std::string& text) { return text.empty() ? std::nullopt : std::optional(text); };
  // Barcodes are kept in columns of numbers as often as of text.
  return {{"query", or_null(query.text())},
          {"gtin", or_null(query.gtin), true},
          {"mpn", or_null(query.mpn)},
          {"brand", or_null(query.brand)}};
}

// Runs the retailer's statement for each query, and reads its rows as those of a feed.
class SqlSource final : public Source {
 public:
  SqlSource(const config::Retailer& retailer, SourceRuntime& runtime)
      : retailer_(retailer),
        settings_(std::get<config::SqlSettings>(retailer.source)),
        runtime_(runtime),
        database_(runtime.database(settings_.datasource)) {}

  Task<SourceReport> read(SourceRequest& call) override {
    const TimePoint deadline = call.budget.deadline.value_or(Clock::now() + retailer_.policy.timeout);
    SourceReport report;
    const SourceRuntime::Work work = [&](const SourceRuntime::Cancelled& cancelled) {
      report = run(call, deadline, cancelled);
    };
    co_await runtime_.run_blocking(work, deadline);
    co_return report;
  }

  std::string request_for(const Query& query) const override {
    std::string values;
    for (const sql::Parameter& parameter : parameters_of(query)) {
      if (contains(settings_.statement, ':' + parameter.name)) values += cat(parameter.value.value_or(""), '\n');
    }
    return values;
  }

 private:
  SourceReport run(const SourceRequest& call, TimePoint deadline, const SourceRuntime::Cancelled& cancelled) {
    SourceReport report;
    OfferReader offers(retailer_, "", call.sink);
    offers.notes().format = "SQL";
    TableReader table(offers, "row");
    Row row;
    const auto take = [&](const sql::Row& values) {
      report.truncated = row.number > kSqlRowsMax;
      if (report.truncated) return false;
      row.cells.clear();
      for (const sql::Value& value : values) row.cells.push_back({value.text, value.is_number});
      table.add(row);
      ++row.number;
      return table.has_header();
    };
    const auto ran =
        database_->run(retailer_.name, {settings_.statement, parameters_of(call.query), deadline, cancelled, take});
    if (!ran) throw SourceError(ran.error().message, ran.error().timed_out ? Status::kTimeout : Status::kError);
    table.finish();
    report.notes = offers.finish();
    return report;
  }

  const config::Retailer& retailer_;
  const config::SqlSettings& settings_;
  SourceRuntime& runtime_;
  const std::shared_ptr<sql::Pool> database_;
};

}  // namespace

std::unique_ptr<Source> make_sql_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  return std::make_unique<SqlSource>(retailer, runtime);
}

}  // namespace pb::worker
