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

std::map<std::size_t, std::vector<std::string>> Placement::place(const config::Config& settings) {
  std::map<std::size_t, std::vector<std::string>> loops;
  for (const std::string& name : settings.running) {
    const config::Retailer& retailer = settings.retailer(name);
    const auto [known, is_new] = loop_of_.try_emplace(name, 0);
    if (is_new && retailer.renders_pages()) {
      known->second = loops_max_;
    } else if (is_new && calls_for_each_job(retailer)) {
      known->second = dealt_++ % loops_max_;
    }
    loops[known->second].push_back(name);
  }
  return loops;
}

WorkerService::WorkerService(const config::Live& settings, const matching::Lexicon& lexicon,
                             std::optional<wire::ClientKeys> keys)
    : live_(settings),
      at_start_(settings.current()),
      shared_{*at_start_, lexicon, context_, std::move(keys)},
      placement_(std::clamp(std::thread::hardware_concurrency(), 1U, kLoopsMax)) {
  for (auto& [number, names] : placement_.place(*at_start_))
    parts_.add(loops_.try_emplace(number, shared_, std::move(names)).first->second);
}

void WorkerService::on_reload() {
  const config::Snapshot settings = live_.current();
  auto placed = placement_.place(*settings);
  const MutexLock lock(mutex_);
  for (const auto& [number, names] : placed) {
    const auto [loop, is_new] = loops_.try_emplace(number, shared_, std::vector<std::string>());
    if (!is_new) continue;
    parts_.add(loop->second);
    loop->second.start();
  }
  for (auto& [number, loop] : loops_) loop.assign(*settings, placed[number]);
}

std::vector<WorkerLoop*> WorkerService::loops() {
  const MutexLock lock(mutex_);
  std::vector<WorkerLoop*> all;
  all.reserve(loops_.size());
  for (auto& [number, loop] : loops_) all.push_back(&loop);
  return all;
}

void WorkerService::on_stop() {
  for (WorkerLoop* loop : loops()) loop->refuse_new_jobs();
  parts_.stop();
}

Result<void> WorkerService::readiness() {
  for (WorkerLoop* loop : loops()) {
    if (Result<void> ready = loop->readiness(); !ready) return ready;
  }
  return {};
}

std::string WorkerService::metrics() {
  MetricsPage page;
  live_.write_metrics(page);
  WorkerLoop::Totals totals;
  for (WorkerLoop* loop : loops()) loop->report(page, totals);
  page.gauge({"brokers_up", "Brokers that answer."}, totals.brokers_up);
  page.dropped_messages("malformed", totals.malformed);
  page.dropped_messages("unexpected", totals.unexpected);
  page.dropped_messages("peer_gone", totals.unsent);
  page.thread_pool(totals.pool);
  return page.render();
}

}  // namespace pb::worker
