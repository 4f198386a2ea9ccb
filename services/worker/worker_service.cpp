#include "services/worker/worker_service.h"

#include <algorithm>
#include <thread>

namespace pb::worker {
namespace {

// A container may see many more cores than it is allowed to use.
constexpr unsigned kLoopsMax = 4;

bool calls_for_each_job(const config::Retailer& retailer) {
  return !retailer.is_catalogue() && !std::holds_alternative<config::SqlSettings>(retailer.source);
}

}  // namespace

std::vector<std::vector<std::string>> assign_retailers(const config::Config& settings, std::size_t loops_max) {
  std::vector<std::vector<std::string>> loops(loops_max + 1);
  std::size_t dealt = 0;
  for (const std::string& name : settings.running) {
    const config::Retailer& retailer = settings.retailer(name);
    if (retailer.renders_pages()) {
      loops.back().push_back(name);
    } else {
      loops[calls_for_each_job(retailer) ? dealt++ % loops_max : 0].push_back(name);
    }
  }
  std::erase_if(loops, [](const auto& names) { return names.empty(); });
  return loops;
}

WorkerService::WorkerService(const config::Config& settings, const matching::Lexicon& lexicon,
                             const std::optional<wire::ClientKeys>& keys) {
  for (auto& names : assign_retailers(settings, std::clamp(std::thread::hardware_concurrency(), 1U, kLoopsMax))) {
    parts_.add(loops_.emplace_back(WorkerLoop::Shared{settings, lexicon, context_, keys}, std::move(names)));
  }
}

void WorkerService::on_stop() {
  for (WorkerLoop& loop : loops_) loop.refuse_new_jobs();
  parts_.stop();
}

Result<void> WorkerService::readiness() {
  for (WorkerLoop& loop : loops_) {
    if (Result<void> ready = loop.readiness(); !ready) return ready;
  }
  return {};
}

std::string WorkerService::metrics() {
  MetricsPage page;
  WorkerLoop::Totals totals;
  for (WorkerLoop& loop : loops_) loop.report(page, totals);
  page.gauge({"brokers_up", "Brokers that answer."}, totals.brokers_up);
  page.dropped_messages("malformed", totals.malformed);
  page.dropped_messages("unexpected", totals.unexpected);
  page.dropped_messages("peer_gone", totals.unsent);
  page.thread_pool(totals.pool);
  return page.render();
}

}  // namespace pb::worker
