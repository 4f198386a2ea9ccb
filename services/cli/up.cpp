#include "common/infra/base/text.h"
#include "common/infra/http/server.h"
#include "common/infra/runtime/log.h"
#include "common/infra/runtime/process.h"
#include "services/broker/broker_service.h"
#include "services/cli/commands.h"
#include "services/cli/reloader.h"
#include "services/cli/settings.h"
#include "services/cli/supervisor.h"

namespace pb::cli {
namespace {

// Open searches need brokers and workers to the last. After them, a call could only warm a cache that is about to go.
constexpr int kFrontendStage = 0;
constexpr int kBrokerStage = 1;
constexpr int kWorkerStage = 2;
// A process of its own keeps a retailer's crash from the others, but costs some megabytes.
constexpr std::size_t kWorkerGroupsMax = 8;

std::vector<std::string> with_shared_flags(std::vector<std::string> arguments, const ServiceFlags& flags) {
  arguments.insert(arguments.end(), {"--config", flags.config});
  if (!flags.brokers.empty()) arguments.insert(arguments.end(), {"--broker", join(flags.brokers, ",")});
  if (!flags.keys.empty()) arguments.insert(arguments.end(), {"--keys", flags.keys});
  return arguments;
}

// Deals retailers out to the groups of workers. A retailer never changes its group, so it keeps its catalogue.
class WorkerGroups {
 public:
  // The retailers of each group. Some groups may have none.
  std::vector<std::vector<std::string>> deal(const std::vector<std::string>& retailers) {
    std::vector<std::vector<std::string>> groups(kWorkerGroupsMax);
    for (const std::string& name : retailers) {
      if (const auto known = group_of_.find(name); known != group_of_.end()) groups[known->second].push_back(name);
    }
    for (const std::string& name : retailers) {
      if (group_of_.contains(name)) continue;
      const auto smallest = std::ranges::min_element(groups, {}, &std::vector<std::string>::size);
      smallest->push_back(name);
      group_of_[name] = static_cast<std::size_t>(smallest - groups.begin());
    }
    return groups;
  }

 private:
  std::map<std::string, std::size_t> group_of_;
};

std::vector<Supervisor::Job> jobs_for(const config::Config& settings, const Orders& orders, const ServiceFlags& flags) {
  std::vector<Supervisor::Job> jobs;
  const auto add = [&](const std::string& id, int stage, std::vector<std::string> arguments) {
    jobs.push_back({id, id, stage, with_shared_flags(std::move(arguments), flags)});
  };
  for (std::size_t index = 0; index < settings.broker.endpoints.size(); ++index)
    add(cat("broker ", index), kBrokerStage, {"broker", "--index", cat(index)});
  std::vector<std::string> frontend = {"frontend"};
  if (!flags.listen.empty())
    frontend.insert(frontend.end(), {"--listen", read_address("--listen", flags.listen).to_string()});
  add("frontend", kFrontendStage, frontend);
  jobs.back().serves_all_metrics = true;
  if (settings.watches.store) add("watcher", kFrontendStage, {"watcher"});

  for (std::size_t group = 0; group < orders.groups.size(); ++group) {
    const std::vector<std::string>& retailers = orders.groups[group];
    std::vector<std::string> arguments = {"worker", cat("--group=", group)};
    // The worker takes its retailers from the orders. These are for whoever lists the processes.
    for (const std::string& name : retailers) arguments.push_back("--retailer=" + name);
    for (std::size_t copy = 0; copy < flags.workers && !retailers.empty(); ++copy) {
      add(cat("worker ", group, '.', copy), kWorkerStage, arguments);
      jobs.back().name = cat("worker for ", retailers.front(), retailers.size() > 1 ? " and others" : "");
    }
  }
  return jobs;
}

}  // namespace

int run_up(const ServiceFlags& flags) {
  Signals signals(true);
  // Faults are found here first, so that each is reported once and not by every child.
  Reloader reloader(flags, {.frontend = true, .broker = true, .workers = flags.workers > 0}, check_rates);
  const config::Live& live = reloader.live();
  const config::Snapshot at_start = live.current();
  load_lexicon(*at_start);
  load_broker_keys(*at_start);
  for (std::size_t index = 0; index < at_start->broker.endpoints.size(); ++index)
    broker::listen_endpoint(at_start->broker, index);
  log::configure("up", at_start->log);
  raise_open_file_limit(flags.workers * kWorkerGroupsMax + at_start->broker.endpoints.size());

  Supervisor supervisor(signals);
  WorkerGroups groups;
  std::string refusal;
  const auto direct = [&] {
    const config::Snapshot settings = live.current();
    refusal = live.status().refusal;
    const Orders orders{reloader.source(), refusal, groups.deal(settings->running)};
    return supervisor.direct(orders, jobs_for(*settings, orders, flags));
  };
  if (const Result<void> directed = direct(); !directed) throw std::runtime_error(directed.error().message);

  std::unique_ptr<http::Server> admin;
  if (!flags.admin_listen.empty()) {
    admin = http::make_admin_server(read_address("--admin-listen", flags.admin_listen),
                                    [&] { return supervisor.metrics(); });
    admin->start();
  }
  return supervisor.run([&](bool at_once) {
    if (!reloader.look(at_once) && live.status().refusal == refusal) return;
    if (const Result<void> directed = direct(); !directed) log::error(directed.error().message);
  });
}

}  // namespace pb::cli
