#include "common/infra/base/text.h"
#include "common/infra/runtime/log.h"
#include "services/broker/broker_service.h"
#include "services/cli/commands.h"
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

// The retailers are dealt out in turn.
void add_workers(Supervisor& supervisor, const std::vector<std::string>& retailers, const ServiceFlags& flags) {
  for (std::size_t group = 0; group < std::min(retailers.size(), kWorkerGroupsMax); ++group) {
    std::vector<std::string> arguments = {"worker"};
    for (std::size_t index = group; index < retailers.size(); index += kWorkerGroupsMax)
      arguments.push_back("--retailer=" + retailers[index]);
    const std::string name = cat("worker for ", retailers[group], arguments.size() > 2 ? " and others" : "");
    for (std::size_t copy = 0; copy < flags.workers; ++copy)
      supervisor.add(kWorkerStage, name, with_shared_flags(arguments, flags));
  }
}

}  // namespace

int run_up(const ServiceFlags& flags) {
  // Faults are found here first, so that each is reported once and not by every child.
  const config::Config settings =
      load_settings(flags, {.frontend = true, .broker = true, .workers = flags.workers > 0});
  load_lexicon(settings);
  load_broker_keys(settings);
  log::configure("up", settings.log);

  Supervisor supervisor;
  for (std::size_t index = 0; index < settings.broker.endpoints.size(); ++index) {
    broker::listen_endpoint(settings.broker, index);
    supervisor.add(kBrokerStage, cat("broker ", index), with_shared_flags({"broker", "--index", cat(index)}, flags));
  }
  std::vector<std::string> frontend = {"frontend"};
  if (!flags.listen.empty())
    frontend.insert(frontend.end(), {"--listen", read_address("--listen", flags.listen).to_string()});
  if (!flags.admin_listen.empty())
    frontend.insert(frontend.end(), {"--admin-listen", read_address("--admin-listen", flags.admin_listen).to_string()});
  supervisor.add(kFrontendStage, "frontend", with_shared_flags(frontend, flags));
  if (settings.watches.store) supervisor.add(kFrontendStage, "watcher", with_shared_flags({"watcher"}, flags));
  add_workers(supervisor, settings.running, flags);
  return supervisor.run();
}

}  // namespace pb::cli
