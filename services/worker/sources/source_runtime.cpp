#include "services/worker/sources/source_runtime.h"

#include "services/worker/reading/source_error.h"

namespace pb::worker {
namespace {

// Searching and parsing need only cores. A statement or a refresh holds its thread for as long as it waits.
ThreadPool::Options pool_for(const config::Config& settings, const std::vector<std::string>& retailers) {
  ThreadPool::Options options{.min_threads = 0,
                              .max_threads = 2 * std::size_t{std::max(std::thread::hardware_concurrency(), 1U)}};
  for (const std::string& name : retailers) {
    const config::Retailer& retailer = settings.retailer(name);
    const auto* html = std::get_if<config::HtmlSettings>(&retailer.source);
    options.max_threads += std::holds_alternative<config::SqlSettings>(retailer.source) ? retailer.concurrency : 1;
    options.queue_length += retailer.concurrency * (html != nullptr ? html->max_links + 1 : 1);
  }
  return options;
}

}  // namespace

SourceRuntime::SourceRuntime(const config::Config& settings, const std::vector<std::string>& retailers)
    : state_dir_(settings.state_dir), pool_(pool_for(settings, retailers)) {
  prepare_for(settings, retailers);
}

void SourceRuntime::prepare_for(const config::Config& settings, const std::vector<std::string>& retailers) {
  pool_.grow_to(pool_for(settings, retailers));
  std::map<std::string, std::shared_ptr<sql::Pool>> before = std::exchange(databases_, {});
  std::map<std::string, std::size_t> user_counts;
  for (const std::string& name : retailers) {
    if (const auto* sql = std::get_if<config::SqlSettings>(&settings.retailer(name).source))
      ++user_counts[sql->datasource];
  }
  for (const config::Datasource& datasource : settings.datasources) {
    const std::size_t users = user_counts[datasource.name];
    if (users == 0) continue;
    std::shared_ptr<sql::Pool>& pool = databases_[datasource.name] = std::move(before[datasource.name]);
    if (!pool || pool->database() != datasource.database) pool = std::make_shared<sql::Pool>(datasource.database, 0);
    pool->set_user_count(users);
  }
}

Task<bool> SourceRuntime::run_blocking(const Work& work, TimePoint due) {
  Pending<std::exception_ptr> ended;
  const auto end = ended.callback();
  const auto cancelled = at_work_.insert(at_work_.end(), std::make_shared<Cancelled>(false));
  const auto run = [this, &work, end, flag = *cancelled] {
    std::exception_ptr error;
    try {
      work(*flag);
    } catch (...) {
      error = std::current_exception();
    }
    loop_.post([end, error = std::move(error)] { end(error); });
  };
  const auto reject = [end] {
    end(std::make_exception_ptr(SourceError("the worker's threads are all busy", Status::kOverloaded)));
  };
  pool_.submit({.run = run, .reject = reject, .cancel = [flag = *cancelled] { *flag = true; }, .due = due});
  const std::exception_ptr error = co_await ended.result();
  at_work_.erase(cancelled);
  if (error) std::rethrow_exception(error);
  co_return true;
}

void SourceRuntime::abort() {
  for (const auto& cancelled : at_work_) *cancelled = true;
  client_.abort_all();
}

}  // namespace pb::worker
