#include "common/infra/http/server.h"
#include "common/infra/runtime/log.h"
#include "common/infra/runtime/process.h"
#include "services/broker/broker_service.h"
#include "services/cli/commands.h"
#include "services/cli/settings.h"
#include "services/demo_shop/demo_shop.h"
#include "services/frontend/frontend_service.h"
#include "services/watcher/watcher_service.h"
#include "services/worker/worker_service.h"

namespace pb::cli {
namespace {

// For listeners, brokers, files and the like.
constexpr std::size_t kSpareFiles = 100;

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

template <typename Service>
int run_with_admin(Service& service, const std::string& admin_listen) {
  std::unique_ptr<http::Server> admin;
  LifecycleGroup parts{&service};
  if (!admin_listen.empty()) {
    std::function<Result<void>()> readiness;
    if constexpr (requires { service.readiness(); }) readiness = [&] { return service.readiness(); };
    admin = http::make_admin_server(
        read_address("--admin-listen", admin_listen), [&] { return service.metrics(); }, readiness);
    parts.add(*admin);
  }
  run_until_signalled(parts);
  return kDone;
}

}  // namespace

int run_frontend(const ServiceFlags& flags) {
  hold_stop_signals();
  config::Config settings = load_settings(flags, {.frontend = true, .broker = true});
  if (!flags.listen.empty()) settings.frontend.listen = read_address("--listen", flags.listen);
  log::configure("frontend", settings.log);
  prefer_batches();
  expect_threads(settings.frontend.threads.max_threads);
  fit_connections_to_file_limit(settings.frontend);
  const matching::Lexicon lexicon = load_lexicon(settings);
  auto keys = load_client_keys(settings, wire::Role::kFrontend);
  frontend::FrontendService service(std::make_shared<const config::Config>(std::move(settings)), lexicon,
                                    std::move(keys));
  return run_with_admin(service, flags.admin_listen);
}

int run_broker(const ServiceFlags& flags) {
  hold_stop_signals();
  config::Config settings = load_settings(flags, {.broker = true});
  if (!flags.listen.empty()) settings.broker.listen = read_endpoint("--listen", flags.listen);
  log::configure("broker", settings.log);
  prefer_batches();
  raise_open_file_limit(settings.retailers.size() + kSpareFiles);
  broker::BrokerService service(settings, flags.index, load_broker_keys(settings));
  return run_with_admin(service, flags.admin_listen);
}

int run_worker(const ServiceFlags& flags) {
  hold_stop_signals();
  const config::Config settings = load_settings(flags, {.broker = true, .workers = true, .retailers = flags.retailers});
  if (settings.running.empty())
    throw config::ConfigError(flags.config + ": the file has no [retailers] for this worker");
  log::configure("worker", settings.log);
  prefer_batches();
  std::size_t calls = 0;
  for (const std::string& name : settings.running) calls += settings.retailer(name).concurrency;
  raise_open_file_limit(calls + kSpareFiles);
  const matching::Lexicon lexicon = load_lexicon(settings);
  worker::WorkerService service(settings, lexicon, load_client_keys(settings, wire::Role::kWorker));
  return run_with_admin(service, flags.admin_listen);
}

int run_watcher(const ServiceFlags& flags) {
  hold_stop_signals();
  config::Config settings = load_settings(flags, {.frontend = true, .broker = true});
  log::configure("watcher", settings.log);
  if (!settings.watches.store) {
    if (!flags.may_idle) throw config::ConfigError(flags.config + ": watches need a [store], and the file has none");
    watcher::IdleWatcher idle;
    return run_with_admin(idle, flags.admin_listen);
  }
  prefer_batches();
  const matching::Lexicon lexicon = load_lexicon(settings);
  auto keys = load_client_keys(settings, wire::Role::kFrontend);
  watcher::WatcherService service(std::make_shared<const config::Config>(std::move(settings)), lexicon,
                                  std::move(keys));
  return run_with_admin(service, flags.admin_listen);
}

int run_demo_shop(const std::string& folder, const std::string& listen, const std::string& link_base) {
  hold_stop_signals();
  log::configure("demo-shop", {});
  demo::DemoShop shop(folder, read_address("--listen", listen), link_base);
  run_until_signalled(shop);
  return kDone;
}

}  // namespace pb::cli
