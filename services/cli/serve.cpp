#include <fcntl.h>

#include "common/infra/http/server.h"
#include "common/infra/runtime/log.h"
#include "common/infra/runtime/process.h"
#include "services/broker/broker_service.h"
#include "services/cli/commands.h"
#include "services/cli/reloader.h"
#include "services/cli/settings.h"
#include "services/cli/signals.h"
#include "services/cli/supervision.h"
#include "services/demo_shop/demo_shop.h"
#include "services/frontend/frontend_service.h"
#include "services/watcher/watcher_service.h"
#include "services/worker/worker_service.h"

namespace pb::cli {
namespace {

// For listeners, brokers, files and the like.
constexpr std::size_t kSpareFiles = 100;
// Longer than `up` waits for a frozen child's metrics.
constexpr Duration kSupervisorPatience = 5s;

// Without a free descriptor, the listener would spin and no broker could be reached again. So connections past the
// limit are turned away, as they are past the settings.
void fit_connections_to_file_limit(config::Frontend& settings) {
  const std::size_t wanted = settings.threads.max_threads + settings.threads.queue_length;
  const std::size_t limit = raise_open_file_limit(wanted + kSpareFiles);
  const std::size_t allowed = limit - std::min(kSpareFiles, limit / 2);
  if (allowed >= wanted) return;
  ThreadPool::Options& threads = settings.threads;
  for (std::size_t* count :
       {&settings.max_open_searches, &threads.min_threads, &threads.max_threads, &threads.queue_length}) {
    *count = std::max<std::size_t>(*count * allowed / wanted, 1);
  }
}

frontend::FrontendService::AllMetrics metrics_from_supervisor() {
  // The solver's process must not inherit it.
  fcntl(kAllMetricsDescriptor, F_SETFD, FD_CLOEXEC);
  return [link = std::make_shared<MetricsLink>(kAllMetricsDescriptor), mutex = std::make_shared<Mutex>()] {
    const TimePoint limit = Clock::now() + kSupervisorPatience;
    const MutexLock lock(*mutex);
    link->ask();
    return link->await_answer(limit);
  };
}

// Runs a service until it is asked to stop, and gives it each changed configuration.
template <typename Service>
int serve(Service& service, const ServiceFlags& flags, Reloader& reloader, Signals& signals) {
  const auto metrics = [&] { return service.metrics(); };
  std::unique_ptr<http::Server> admin;
  std::optional<MetricsResponder> responder;
  LifecycleGroup parts{&service};
  if (!flags.admin_listen.empty()) {
    std::function<Result<void>()> readiness;
    if constexpr (requires { service.readiness(); }) readiness = [&] { return service.readiness(); };
    admin = http::make_admin_server(read_address("--admin-listen", flags.admin_listen), metrics, readiness);
    parts.add(*admin);
  }
  if (flags.supervised) parts.add(responder.emplace(kMetricsDescriptor, metrics));
  parts.start();
  for (Signals::Request request{}; request != Signals::Request::kStop;
       request = signals.await(Clock::now() + Reloader::kLookInterval)) {
    if (reloader.look(request == Signals::Request::kReload)) service.on_reload();
  }
  log::debug("stopping");
  parts.stop();
  return kDone;
}

}  // namespace

int run_frontend(const ServiceFlags& flags) {
  Signals signals(!flags.supervised);
  Reloader reloader(flags, {.frontend = true, .broker = true}, check_rates);
  const config::Snapshot settings = reloader.live().current();
  config::Frontend serving = settings->frontend;
  if (!flags.listen.empty()) serving.listen = read_address("--listen", flags.listen);
  log::configure("frontend", settings->log);
  prefer_batches();
  expect_threads(serving.threads.max_threads);
  fit_connections_to_file_limit(serving);
  const matching::Lexicon lexicon = load_lexicon(*settings);
  frontend::FrontendService service(reloader.live(), serving, lexicon,
                                    load_client_keys(*settings, wire::Role::kFrontend),
                                    flags.supervised ? metrics_from_supervisor() : nullptr);
  return serve(service, flags, reloader, signals);
}

int run_broker(const ServiceFlags& flags) {
  Signals signals(!flags.supervised);
  Reloader reloader(flags, {.broker = true});
  const config::Snapshot settings = reloader.live().current();
  config::Broker serving = settings->broker;
  if (!flags.listen.empty()) serving.listen = read_endpoint("--listen", flags.listen);
  log::configure("broker", settings->log);
  prefer_batches();
  raise_open_file_limit(settings->retailers.size() + kSpareFiles);
  broker::BrokerService service(reloader.live(), broker::listen_endpoint(serving, flags.index), flags.index,
                                load_broker_keys(*settings));
  return serve(service, flags, reloader, signals);
}

int run_worker(const ServiceFlags& flags) {
  Signals signals(!flags.supervised);
  Reloader reloader(flags, {.broker = true, .workers = true, .retailers = flags.retailers});
  const config::Snapshot settings = reloader.live().current();
  if (settings->running.empty() && settings->disabled.empty() && !flags.supervised)
    throw config::ConfigError(flags.config + ": the file has no [retailers] for this worker");
  log::configure("worker", settings->log);
  prefer_batches();
  std::size_t calls = 0;
  for (const std::string& name : settings->running) calls += settings->retailer(name).concurrency;
  raise_open_file_limit(calls + kSpareFiles);
  const matching::Lexicon lexicon = load_lexicon(*settings);
  worker::WorkerService service(reloader.live(), lexicon, load_client_keys(*settings, wire::Role::kWorker));
  return serve(service, flags, reloader, signals);
}

int run_watcher(const ServiceFlags& flags) {
  Signals signals(!flags.supervised);
  Reloader reloader(flags, {.frontend = true, .broker = true}, check_rates);
  const config::Snapshot settings = reloader.live().current();
  log::configure("watcher", settings->log);
  if (!settings->watches.store) {
    if (!flags.may_idle) throw config::ConfigError(flags.config + ": watches need a [store], and the file has none");
    watcher::IdleWatcher idle;
    return serve(idle, flags, reloader, signals);
  }
  prefer_batches();
  const matching::Lexicon lexicon = load_lexicon(*settings);
  watcher::WatcherService service(reloader.live(), lexicon, load_client_keys(*settings, wire::Role::kFrontend));
  return serve(service, flags, reloader, signals);
}

int run_demo_shop(const std::string& folder, const std::string& listen, const std::string& link_base) {
  hold_stop_signals();
  log::configure("demo-shop", {});
  demo::DemoShop shop(folder, read_address("--listen", listen), link_base);
  run_until_signalled(shop);
  return kDone;
}

}  // namespace pb::cli
