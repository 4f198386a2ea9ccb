#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/domain/money/money.h"
#include "common/domain/offer/policy.h"
#include "common/domain/offer/query.h"
#include "common/domain/offer/status.h"

// What processes say to each other. README.md in this folder is the specification.
namespace pb::wire {

inline constexpr std::int64_t kVersion = 1;
inline constexpr Millis kHeartbeatInterval = 250ms;
// A peer that has been silent this long is gone.
inline constexpr Millis kSilenceLimit = 1500ms;

// An encoded RetailerReply. A broker passes it on and caches it without reading it.
using Body = std::shared_ptr<const std::string>;

// How one request ended.
struct Outcome {
  Status status = Status::kOk;
  std::string detail;
  // From a worker: the shop asked for this pause. From a broker: when asking again may help.
  std::optional<Millis> retry_after;
  // How long the reply has been cached.
  Millis age{0};
  Body body;
  // From a broker: how long the worker took. The rest of the wait was spent in queues.
  Millis call_time{0};
  // From a worker: the failure is not the shop's, and does not count towards a pause.
  bool shop_is_healthy = false;
};

// Calls of which the latest was made so long ago.
struct CallGroup {
  Millis age{0};
  std::int64_t calls = 0;
};

// What one run of one process has recorded of a retailer. CallLedger writes and reads it.
struct UsageEntry {
  std::string origin;
  // Grows with every change.
  std::int64_t version = 0;
  std::int64_t total_calls = 0;
  // Oldest first.
  std::vector<CallGroup> recent;
  // What is left of a pause that the shop asked for.
  Millis pause{0};
  // How much longer the entry matters.
  Millis lifetime{0};
};
using Usage = std::vector<UsageEntry>;

struct RetailerUsage {
  std::string name;
  Usage usage;
};

// Front end to broker: a heartbeat that subscribes to the directory.
struct Subscribe {
  // Asks only for one Welcome, to show that this socket works.
  bool quiet = false;
};

// Front end to broker.
struct Request {
  std::string search_id;
  std::string retailer;
  Query query;
  Millis budget{0};
  std::optional<Seconds> max_age;
  // Nobody is watching it, so it waits behind other requests, and a quota paces it.
  bool background = false;
};

// Front end to broker: nobody waits for that request any more.
struct Cancel {
  std::string search_id;
  std::string retailer;
};

// Broker to front end.
struct Reply {
  std::string search_id;
  std::string retailer;
  Outcome outcome;
};

enum class RetailerState : std::uint8_t { kReady, kNoWorker, kPaused, kStale };
inline constexpr auto kRetailerStateNames = enum_names<RetailerState>("ready", "no_worker", "paused", "stale");

// The kind of a retailer that reads the page in a query's `url`, and is asked nothing else.
inline constexpr std::string_view kLinksKind = "links";

// What a worker says of the copy of a feed that it last read.
struct FeedReport {
  // The rows that were rejected for one reason, and the first of them.
  struct Rejections {
    std::string reason;
    std::int64_t count = 0;
    std::string example;
  };

  std::int64_t offers = 0;
  std::int64_t rejected = 0;
  // The commonest reasons, at most kRejectionReasonsSentMax.
  std::vector<Rejections> rejections;
  // Since the copy in use was loaded, and since the last attempt, if that failed.
  std::optional<Millis> loaded_age;
  std::optional<Millis> failure_age;
  // Until the next attempt, if the last one failed.
  std::optional<Millis> retry_in;
};
inline constexpr std::size_t kRejectionReasonsSentMax = 5;

struct DirectoryEntry {
  std::string name;
  std::int64_t workers = 0;
  std::int64_t queued = 0;
  RetailerState state = RetailerState::kNoWorker;
  std::string last_error;
  std::optional<Currency> currency;
  // As its workers announce it.
  std::string kind;
  // The `hosts` of a `links` retailer. They come from the front end's own settings, and are never sent.
  std::vector<std::string> link_hosts;
  // Likewise from the front end's own settings.
  std::string label;
  // Its last call failed, or its feed has nothing to search.
  bool failing = false;
  std::optional<Millis> last_ok_age;
  std::optional<Millis> last_error_age;
  std::optional<Millis> retry_in;
  std::optional<FeedReport> feed;
  // Its workers have taken it out of their configuration.
  bool withdrawn = false;
};

// Broker to front end, as its heartbeat and on every change of workers.
struct Directory {
  // New with every start of the broker.
  std::string instance;
  std::vector<DirectoryEntry> retailers;
  // The broker's name, which outlasts a restart. Homes are chosen by it.
  std::string broker;
  // The broker is about to stop, so new requests should go to another if there is one.
  bool leaving = false;
  bool reads_batches = false;
};

// Where a worker takes a retailer's home to be, as told to one broker.
enum class QuotaHome : std::uint8_t { kHere, kMovedHere, kElsewhere, kUndecided };
inline constexpr auto kQuotaHomeNames = enum_names<QuotaHome>("here", "moved_here", "elsewhere", "undecided");

// What a worker says of one of its retailers.
struct Announcement {
  std::string name;
  // Zero while the source is not ready, and once the worker is stopping.
  std::int64_t slots = 0;
  std::string digest;
  Policy policy;
  // Whether a job makes an HTTP call, and so uses a turn of the quota.
  bool job_is_call = true;
  bool stale = false;
  // Why the source is stale or not ready.
  std::string problem;
  std::optional<Currency> currency;
  // It can only answer with its problem, so it wants jobs only while no other worker is ready.
  bool standby = false;
  QuotaHome home = QuotaHome::kHere;
  Usage usage;
  // kLinksKind, or empty.
  std::string kind;
  std::optional<FeedReport> feed;
  // It has left the worker's configuration, and is served only for the searches that are under way.
  bool withdrawn = false;
};

// Worker to broker: its registration, repeated as its heartbeat.
struct Hello {
  std::vector<Announcement> retailers;
  // The youngest worker's settings apply.
  Millis uptime{0};
};

// Broker to worker: its heartbeat.
struct Welcome {
  // As in Directory.
  std::string broker;
  std::vector<RetailerUsage> retailers;
  bool reads_batches = false;
};

// Worker to broker.
struct Goodbye {};

// Broker to worker.
struct Job {
  std::int64_t job = 0;
  std::string retailer;
  // Of the first caller, for logs.
  std::string search_id;
  Query query;
  // The job grants no call, as this broker is not the retailer's home.
  bool needs_permit = false;
  Usage usage;
  // How much longer its callers wait.
  std::optional<Millis> budget;
};

// Worker to broker.
struct JobResult {
  std::int64_t job = 0;
  std::string retailer;
  Outcome outcome;
};

// Worker to broker: asks for one more HTTP call.
struct PermitRequest {
  std::int64_t permit = 0;
  std::string retailer;
  Millis budget{0};
};

// Broker to worker.
struct Permit {
  std::int64_t permit = 0;
  bool granted = false;
  // Of a granted one.
  std::string retailer;
  Usage usage;
};

using Message = std::variant<Subscribe, Request, Cancel, Reply, Directory, Hello, Welcome, Goodbye, Job, JobResult,
                             PermitRequest, Permit>;

}  // namespace pb::wire
