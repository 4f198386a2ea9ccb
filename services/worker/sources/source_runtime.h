#pragma once

#include <atomic>
#include <list>
#include <map>
#include <memory>

#include "common/config/config.h"
#include "common/infra/http/client.h"
#include "common/infra/runtime/event_loop.h"
#include "common/infra/runtime/task.h"
#include "common/infra/runtime/thread_pool.h"
#include "common/infra/sql/pool.h"
#include "services/worker/render/browser.h"

namespace pb::worker {

// What the sources of some retailers share. They run on its loop, and put what blocks on its pool.
class SourceRuntime final : public Lifecycle {
 public:
  using Cancelled = std::atomic<bool>;

  SourceRuntime(const config::Config& settings, const std::vector<std::string>& retailers);
  ~SourceRuntime() override { stop(); }

  EventLoop& loop() { return loop_; }
  http::Client& client() { return client_; }
  Browser& browser() { return browser_; }
  std::shared_ptr<sql::Pool> database(const std::string& datasource) { return databases_.at(datasource); }
  const std::string& state_dir() const { return state_dir_; }
  ThreadPool::Stats pool_stats() const { return pool_.stats(); }

  // Makes room for these retailers, and opens their databases. Call it on the loop, before their sources are made.
  void prepare_for(const config::Config& settings, const std::vector<std::string>& retailers);

  // Runs `work` on the pool, and rethrows what it threw. Its flag is raised at `due`, or by abort().
  using Work = std::function<void(const Cancelled&)>;
  Task<bool> run_blocking(const Work& work, TimePoint due = TimePoint::max());
  // Fails the calls and cancels the work under way. Call it on the loop.
  void abort();

 private:
  void on_start() override { parts_.start(); }
  void on_stop() override { parts_.stop(); }

  const std::string state_dir_;
  EventLoop loop_;
  Browser browser_{loop_};
  http::Client client_{loop_};
  std::map<std::string, std::shared_ptr<sql::Pool>> databases_;
  std::list<std::shared_ptr<Cancelled>> at_work_;
  ThreadPool pool_;
  LifecycleGroup parts_{&loop_, &pool_};
};

}  // namespace pb::worker
