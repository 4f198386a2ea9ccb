#pragma once

#include <array>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "services/worker/job_handler.h"

namespace pb::worker {

// One retailer under one version of its settings. A job holds a share of it, and so ends as it began.
struct RetailerVersion {
  config::Retailer settings;
  std::unique_ptr<JobHandler> handler;
};

struct ServedRetailer {
  // It answers the jobs.
  std::shared_ptr<RetailerVersion> current;
  // A catalogue with changed settings that is still loading; usually null.
  std::shared_ptr<RetailerVersion> next;
  // When it was taken out of the configuration.
  std::optional<TimePoint> withdrawn_at;
  // It is withdrawn, and takes no more jobs.
  bool is_closed = false;
  std::size_t slots_in_use = 0;
  std::array<std::uint64_t, kStatusNames.all.size()> jobs{};
};

// The retailers of one event loop, as the configuration changes. One whose settings are unchanged keeps its handler,
// and with it its catalogue. A changed catalogue goes on answering until its successor has tried to load. One that is
// removed is announced as withdrawn, and still serves the searches that were under way.
// A WorkerLoop owns it, and uses it on its loop.
class ServedRetailers {
 public:
  using Map = std::map<std::string, ServedRetailer, std::less<>>;
  struct Callbacks {
    // The settings outlive the handler. A catalogue calls the function after each attempt to load.
    std::function<std::unique_ptr<JobHandler>(const config::Retailer&, std::function<void()>)> make_handler;
    // A catalogue has tried to load, so what brokers have been told is out of date.
    std::function<void()> changed;
  };

  ServedRetailers(EventLoop& loop, Callbacks callbacks)
      : callbacks_(std::move(callbacks)), sweeper_(loop, [this] { sweep(); }) {}

  // From now on it serves these retailers, under these settings.
  void assign(const config::Config& settings, const std::vector<std::string>& names);
  void stop_refreshing();
  bool is_refreshing() const;

  // An entry stays where it is while it has slots in use.
  Map& all() { return served_; }
  const Map& all() const { return served_; }

 private:
  struct Retired {
    std::shared_ptr<RetailerVersion> version;
    TimePoint kept_until;
  };

  void apply(ServedRetailer& served, const config::Retailer& settings);
  void on_load_attempt(const RetailerVersion& version);
  void retire(std::shared_ptr<RetailerVersion> version);
  void sweep();

  const Callbacks callbacks_;
  Map served_;
  // They take no jobs, but may have work under way.
  std::list<Retired> retired_;
  Timer sweeper_;
};

}  // namespace pb::worker
