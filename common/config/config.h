#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/config/node.h"
#include "common/config/retailer.h"
#include "common/config/watches.h"
#include "common/domain/offer/status.h"
#include "common/infra/http/address.h"
#include "common/infra/runtime/log.h"
#include "common/infra/runtime/thread_pool.h"
#include "common/infra/sql/database.h"

namespace pb::config {

enum class KeyScope : std::uint8_t { kSearch, kWatch };
inline constexpr auto kKeyScopeNames = enum_names<KeyScope>("search", "watch");

struct ApiKey {
  std::string name;
  std::string key;
  std::vector<RateLimit> rate_limits;
  // The only retailers that exist for it; empty for all.
  std::vector<std::string> retailers;
  std::vector<KeyScope> scopes = {KeyScope::kSearch};
};

struct Frontend {
  http::HostPort listen{"127.0.0.1", 8080};
  std::size_t max_open_searches = 10'000;
  ThreadPool::Options threads;
  // Sockets to each broker.
  std::size_t response_sockets = 2;
  std::string web_root;
  // Searches that the page suggests.
  std::vector<std::string> examples;
  // The text of a list that the page suggests.
  std::string example_list;
  std::vector<std::string> cors_origins;
  std::vector<ApiKey> api_keys;
  // It stays true when a reload removes the last key, so that a mistake cannot open the API to everyone.
  bool needs_key = false;
  // The public names under which it may be reached without a key.
  std::vector<std::string> hosts;
};

struct Broker {
  std::vector<std::string> endpoints = {"tcp://127.0.0.1:5555"};
  // Empty for the broker's own endpoint.
  std::string listen;
  bool insecure = false;
  // The folder of CURVE keys; empty for none.
  std::string keys;
  std::size_t max_queue = 20'000;
  std::size_t cache_bytes = std::size_t{64} << 20U;
  // For messages about this section.
  std::string where;
};

struct Search {
  std::optional<Currency> currency;
  std::string country;
  Millis deadline = 3s;
  Millis max_deadline = 60s;
  // An absolute path, a URL, or empty.
  std::string rates;
  Seconds rates_refresh = 1h;
  std::vector<std::pair<Currency, Decimal>> extra_rates;
  std::vector<Caveat> exclude_caveats;
  // Files that add to the matcher's word lists.
  std::vector<std::string> word_files;
  // Totals leave out tax.
  bool net_prices = false;
};

struct Datasource {
  std::string name;
  sql::Database database;
};

struct Config {
  Frontend frontend;
  Broker broker;
  Search search;
  log::Options log;
  // Each answered search leaves a line at the level info.
  bool log_searches = false;
  std::vector<Retailer> retailers;
  std::vector<Datasource> datasources;
  // The retailers that this process runs. Only their settings are complete.
  std::vector<std::string> running;
  // The absolute path of the folder for what must outlive a process. It may not exist yet.
  std::string state_dir;
  Watches watches;
  // The retailers with `enabled = false`. They are not among `retailers`.
  std::vector<std::string> disabled;
  // The name of the file, without its folder.
  std::string file_name;
  // The settings that the file has changed, but that keep their old values until a restart.
  std::vector<std::string> needs_restart;

  const Retailer& retailer(std::string_view name) const;
};

// The settings as they stood at one moment. Whoever works from them holds a share, so they may be replaced meanwhile.
using Snapshot = std::shared_ptr<const Config>;

// What the calling process runs. Every key is checked, but variables and files only for these parts.
struct Parts {
  // A watcher counts as one, as it searches with the same settings and keys.
  bool frontend = false;
  // Whether it talks to a broker, or is one.
  bool broker = false;
  bool workers = false;
  // With `workers`: these, or all if empty.
  std::vector<std::string> retailers;
  // Those that `retailers` names run even with `enabled = false`.
  bool even_if_disabled = false;
};

// What a configuration is read from.
struct Source {
  std::string path;
  std::string text;
  // The settings that need a restart are taken from this.
  std::string text_at_start;
  // The API has needed a key at some time since the start.
  bool had_api_keys = false;
};

// Each throws ConfigError.
Source read_source(const std::string& path);
Config load(const Source& source, const Parts& parts, std::span<const EmbeddedFile> presets);
Config load(const std::string& path, const Parts& parts, std::span<const EmbeddedFile> presets);

}  // namespace pb::config
