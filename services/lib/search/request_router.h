#pragma once

#include <functional>
#include <unordered_map>
#include <utility>

#include "services/lib/search/retailer_directory.h"

namespace pb::search {

// Scatters each search's requests to the retailers' home brokers, and routes replies back by correlation ID.
// It has no socket or clock: events in, requests out.
class RequestRouter {
 public:
  struct Search {
    std::string id;
    Query query;
    std::optional<Seconds> max_age;
    TimePoint deadline;
    // Sorted.
    std::vector<std::string> retailers;
    // Called at most once for each retailer, with its index.
    std::function<void(std::size_t, wire::Outcome)> deliver;
    bool background = false;
  };
  struct Outgoing {
    std::size_t broker = 0;
    // A Request or a Cancel.
    wire::Message message;
    // Equal for the messages of one search, which must keep their order.
    std::size_t sequence = 0;
  };
  struct Stats {
    std::uint64_t late = 0;
    std::uint64_t duplicate = 0;
    std::uint64_t unknown = 0;
    std::uint64_t resent = 0;
  };

  // Every ID of this front end starts with `id_prefix`, which tells a late reply from a stray one.
  RequestRouter(RetailerDirectory directory, std::string id_prefix)
      : directory_(std::move(directory)), id_prefix_(std::move(id_prefix)) {}

  void open(Search search, TimePoint now);
  // Needed only for a search that has not had all its replies. Before its deadline, this cancels its requests.
  void close(const std::string& id, TimePoint now);
  void on_reply(wire::Reply reply, TimePoint now);
  // Nothing for a broker that is gone. The requests of one that is gone or restarted move to their new home.
  void on_directory(std::size_t broker, std::optional<wire::Directory> directory, TimePoint now);
  std::vector<Outgoing> take_outbox() { return std::exchange(outbox_, {}); }

  const RetailerDirectory& retailer_directory() const { return directory_; }
  RetailerDirectory& retailer_directory() { return directory_; }
  std::size_t open_count() const { return searches_.size(); }
  const Stats& stats() const { return stats_; }

 private:
  struct RequestState {
    // Nothing while the request waits for a new home.
    std::optional<std::size_t> broker;
    bool answered = false;
    bool found_no_worker = false;
  };
  struct Open {
    Search search;
    std::vector<RequestState> requests;
    std::size_t unanswered = 0;
    std::size_t sequence = 0;
  };

  // False if the retailer has no home.
  bool send(Open& open, std::size_t index, TimePoint now);
  void send_to(std::size_t broker, Open& open, std::size_t index, TimePoint now);

  RetailerDirectory directory_;
  const std::string id_prefix_;
  std::unordered_map<std::string, Open> searches_;
  std::vector<Outgoing> outbox_;
  std::size_t opened_ = 0;
  bool has_unrouted_ = false;
  Stats stats_;
};

}  // namespace pb::search
