#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/domain/offer/query.h"
#include "common/infra/http/message.h"

// What each command does once its flags are read. Each returns the exit status, or throws.
namespace pb::cli {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;
inline constexpr int kWrongUsage = 2;

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Flags that are set replace the file's settings, so that one file serves on a laptop and in a cluster.
struct ServiceFlags {
  std::string config = "pricebuster.toml";
  std::string listen;
  std::vector<std::string> brokers;
  std::string keys;
  std::string admin_listen;
  std::size_t index = 0;
  std::vector<std::string> retailers;
  std::size_t workers = 1;
  bool may_idle = false;
  // `up` sets these for its children; see supervision.h.
  bool supervised = false;
  std::optional<std::size_t> group;
};

int run_up(const ServiceFlags& flags);
int run_frontend(const ServiceFlags& flags);
int run_broker(const ServiceFlags& flags);
int run_worker(const ServiceFlags& flags);
int run_watcher(const ServiceFlags& flags);
int run_demo_shop(const std::string& folder, const std::string& listen, const std::string& link_base);

// What `search` prints beyond its usual tables.
struct SearchView {
  // The sum of every listed offer, and not only the best one's.
  bool all_sums = false;
  // A row for each product, in place of its offers.
  bool products = false;
  // Every offer of the page that was set aside, and not only the nearest.
  bool all_others = false;
};

struct SearchFlags {
  std::vector<std::string> words;
  std::string url = "http://127.0.0.1:8080";
  std::string api_key;
  bool json = false;
  bool csv = false;
  SearchView view;
  // As the HTTP API names them. Empty ones are not sent.
  http::Pairs parameters;
};

int run_search(const SearchFlags& flags);
int run_probe(const std::string& url);

struct CompareFlags {
  std::string catalogue;
  std::string report;
  std::string url = "http://127.0.0.1:8080";
  std::string api_key;
  std::string currency;
  // Retailers that are no rivals, such as one's own shop.
  std::vector<std::string> left_out;
  std::string decisions;
};

int run_compare(const CompareFlags& flags);

struct CheckFlags {
  std::string config = "pricebuster.toml";
  std::string retailer;
  Query query;
  std::string sample;
  // Every offer and note, and not only the first.
  bool all = false;
  bool json = false;
};

int run_check(const CheckFlags& flags);

struct AddFlags {
  std::string config = "pricebuster.toml";
  // A file or an address.
  std::string target;
  std::string name;
  std::string currency;
  // Something that the shop sells.
  std::string query;
  // Each is "key=value".
  std::vector<std::string> settings;
  bool yes = false;
};

int run_add(const AddFlags& flags);

struct WatchFlags {
  std::string url = "http://127.0.0.1:8080";
  std::string api_key;
  bool json = false;
  bool csv = false;
  std::string id;
  std::string since;
  // The rest describes a new watch. Words that are addresses are its pages.
  std::vector<std::string> words;
  http::Pairs parameters;
  std::string name;
  std::string every_s;
  std::vector<std::string> channels;
  std::string below;
  std::string drop_percent;
  std::string lowest_in_days;
  bool back_in_stock = false;
};

int run_watch_add(const WatchFlags& flags);
int run_watch_list(const WatchFlags& flags);
int run_watch_history(const WatchFlags& flags);
int run_watch_check(const WatchFlags& flags);
int run_watch_remove(const WatchFlags& flags);

int run_init(const std::string& folder);
int run_keygen(const std::string& folder);
// Lists the presets if `name` is empty.
int run_preset(const std::string& name);

}  // namespace pb::cli
