#include "common/config/config.h"

#include <cstdlib>
#include <filesystem>

#include "common/config/setting.h"
#include "common/config/startup_settings.h"
#include "common/config/web_root.h"
#include "common/infra/base/hash.h"
#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/runtime/files.h"

namespace pb::config {
namespace {

constexpr std::int64_t kThreadsMax = 200'000;
// Threads beyond the open searches keep health checks and refusals answering.
constexpr std::size_t kSpareThreads = 2000;

ApiKey read_api_key(const Setting& setting) {
  ApiKey key{.name = setting.key()};
  Section section(setting);
  const auto secret = section["key"].text();
  key.rate_limits = read_rate_limits(section["rate_limit"]);
  const Setting retailers = section["retailers"];
  key.retailers = retailers.texts();
  if (retailers.present() && retailers.items().empty()) retailers.fail("must not be empty; leave it out for all");
  if (const Setting scopes = section["scopes"]; scopes.present()) {
    key.scopes.clear();
    for (const Setting& item : scopes.items()) {
      if (const auto scope = item.choice(kKeyScopeNames)) key.scopes.push_back(*scope);
    }
  }
  section.finish();
  section.require("key");
  if (secret && secret->size() < 8) section["key"].fail("must have at least 8 characters");
  key.key = secret.value_or("");
  return key;
}

Frontend read_frontend(Section section) {
  Frontend frontend;
  if (const auto text = section["listen"].text()) {
    const auto listen = http::HostPort::parse(*text);
    if (!listen) section["listen"].fail("must be an address and port, such as \"127.0.0.1:8080\"");
    frontend.listen = *listen;
  }
  frontend.max_open_searches = section["max_open_searches"].count(1, kThreadsMax).value_or(frontend.max_open_searches);
  ThreadPool::Options& threads = frontend.threads;
  threads.max_threads =
      section["max_threads"].count(1, kThreadsMax).value_or(frontend.max_open_searches + kSpareThreads);
  threads.min_threads =
      section["min_threads"].count(0, kThreadsMax).value_or(std::min<std::size_t>(8, threads.max_threads));
  if (threads.min_threads > threads.max_threads) section["min_threads"].fail("must not exceed `max_threads`");
  threads.queue_length = section["queue_length"].count(0, 1'000'000).value_or(1000);
  frontend.response_sockets = section["response_sockets"].count(1, 16).value_or(frontend.response_sockets);
  frontend.web_root = section["web_root"].path().value_or("");
  frontend.examples = section["examples"].texts();
  frontend.example_list = section["example_list"].text().value_or("");
  frontend.cors_origins = section["cors_origins"].texts();
  for (const std::string& origin : frontend.cors_origins) {
    if (origin != "*" && (http::origin_of(origin).empty() || std::ranges::count(origin, '/') != 2)) {
      section["cors_origins"].fail(R"(must list "*" or origins such as "https://example.com", with no path)");
    }
  }
  for (const Setting& item : section["hosts"].items()) {
    const auto host = item.text();
    if (host && (host->empty() || host->find_first_of("/:* ") != std::string::npos))
      item.fail(R"(must be a name such as "prices.example.com", with no scheme or port)");
    if (host) frontend.hosts.push_back(to_lower(*host));
  }
  for (const Setting& key : section["api_keys"].members()) {
    const ApiKey& added = frontend.api_keys.emplace_back(read_api_key(key));
    // Its holder would get the retailers and scopes of either.
    if (!added.key.empty() && std::ranges::count(frontend.api_keys, added.key, &ApiKey::key) > 1)
      key.fail("has the same `key` as another");
  }
  frontend.needs_key = !frontend.api_keys.empty();
  section.finish();
  return frontend;
}

std::optional<std::string> read_endpoint(const Setting& setting) {
  auto endpoint = setting.text();
  if (endpoint && (!endpoint->starts_with("tcp://") || !http::HostPort::parse(endpoint->substr(6)))) {
    setting.fail("must look like \"tcp://127.0.0.1:5555\"");
  }
  return endpoint;
}

Broker read_broker(Section section, const std::string& file_name) {
  Broker broker{.where = section.table().present() ? section.table().node().where : file_name};
  if (const Setting endpoints = section["endpoints"]; endpoints.present()) {
    if (endpoints.items().empty()) endpoints.fail("must not be empty");
    broker.endpoints.clear();
    for (const Setting& item : endpoints.items()) {
      const auto endpoint = read_endpoint(item);
      if (endpoint && has(broker.endpoints, *endpoint)) item.fail("names a broker twice");
      if (endpoint) broker.endpoints.push_back(*endpoint);
    }
  }
  broker.listen = read_endpoint(section["listen"]).value_or("");
  broker.insecure = section["insecure"].flag().value_or(false);
  broker.keys = section["keys"].path().value_or("");
  broker.max_queue = section["max_queue"].count(1, 10'000'000).value_or(broker.max_queue);
  if (const auto size = section["cache_mb"].count(0, 1'000'000)) broker.cache_bytes = *size * kMiB;
  section.finish();
  return broker;
}

void read_rates(Section& section, Search& search) {
  search.rates = section["rates"].path_or_url().value_or("");
  search.rates_refresh = section["rates_refresh_s"].seconds(1).value_or(search.rates_refresh);
  for (const Setting& rate : section["extra_rates"].members()) {
    const auto currency = Currency::parse(rate.key());
    const auto value = rate.amount();
    if (!currency || *currency == kEuro) rate.fail("must be named by an ISO 4217 code other than EUR");
    if (value && value->is_zero()) rate.fail("must be above zero");
    if (value) search.extra_rates.emplace_back(*currency, *value);
  }
}

// Workers match too, so they read the word lists, but nothing else of this section.
Search read_search(Section section, Section for_matching) {
  Search search;
  search.currency = section["currency"].currency();
  search.country = section["country"].country().value_or("");
  const auto deadline = section["deadline_ms"].milliseconds();
  const auto max_deadline = section["max_deadline_ms"].milliseconds();
  if (deadline && max_deadline && deadline > max_deadline)
    section["deadline_ms"].fail("must not exceed `max_deadline_ms`");
  search.max_deadline = max_deadline.value_or(std::max(search.max_deadline, deadline.value_or(0ms)));
  search.deadline = deadline.value_or(std::min(search.deadline, search.max_deadline));
  search.net_prices = section["prices"].one_of(std::array<std::string_view, 2>{"gross", "net"}) == "net";
  read_rates(section, search);
  for (const Setting& item : section["exclude_caveats"].items()) {
    if (const auto caveat = item.choice(kCaveatNames)) search.exclude_caveats.push_back(*caveat);
  }
  section["words"];
  for (const Setting& item : for_matching["words"].items()) {
    if (const auto path = item.path(); path && item.runs()) search.word_files.push_back(*path);
  }
  section.finish();
  return search;
}

void read_log(Section section, Config& config) {
  config.log = {.level = section["level"].choice(log::kLevelNames).value_or(log::Level::kInfo),
                .format = section["format"].choice(log::kFormatNames).value_or(log::Format::kText)};
  config.log_searches = section["searches"].flag().value_or(false);
  section.finish();
}

std::string read_state_dir(const Setting& setting, const std::filesystem::path& folder) {
  const char* variable = std::getenv("PRICEBUSTER_STATE_DIR");  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  if (variable != nullptr && *variable != '\0') return std::filesystem::absolute(variable);
  return folder / setting.text().value_or(".pricebuster");
}

Datasource read_datasource(const Node& table, Scope scope) {
  Section section({&table, "datasources." + table.key, scope});
  Datasource datasource{.name = table.key};
  sql::Database& database = datasource.database;
  const auto url = section["url"].text();
  database.allow_plain_text = section["allow_plain_text"].flag().value_or(false);
  database.pool_size = section["pool_size"].count(1, 1000).value_or(database.pool_size);
  section.finish();
  section.require("url");
  if (!url) return datasource;
  database.is_postgres = url->starts_with("postgresql://") || url->starts_with("postgres://");
  if (database.is_postgres) {
    database.location = *url;
  } else if (url->starts_with("sqlite:")) {
    const Node file{.type = Node::Type::kString, .where = section["url"].node().where, .text = url->substr(7)};
    database.location = Setting(&file, cat("datasources.", table.key, ".url"), scope).path().value_or("");
  } else {
    section["url"].fail(R"(must start with "postgresql://" or "sqlite:")");
  }
  return datasource;
}

std::vector<std::string_view> keys_of(const std::vector<Setting>& settings) {
  std::vector<std::string_view> keys;
  keys.reserve(settings.size());
  for (const Setting& setting : settings) keys.emplace_back(setting.key());
  return keys;
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& names) {
  return names.empty() ? "" : cat("; did you mean \"", nearest_name(typed, names), "\"?");
}

void read_sources(Section& file, const Parts& parts, const std::string& folder, std::span<const EmbeddedFile> presets,
                  Config& config) {
  const auto retailers = file["retailers"].members();
  const auto datasources = file["datasources"].members();
  if (retailers.size() > kRetailersMax) file["retailers"].fail(cat("has more than ", kRetailersMax, " entries"));
  // One retailer's missing file must not keep the others from running.
  const auto scope = [&](bool runs) { return Scope{folder, runs, {}, retailers.size() > 1}; };
  std::vector<std::string> datasources_used;
  for (const Setting& table : retailers) {
    const bool is_named = has(parts.retailers, table.key());
    if (!Section(table)["enabled"].flag().value_or(true) && !(is_named && parts.even_if_disabled)) {
      config.disabled.push_back(read_retailer(table.node(), scope(false), presets).name);
      continue;
    }
    const bool runs = parts.workers && (parts.retailers.empty() || is_named);
    const Retailer& retailer = config.retailers.emplace_back(read_retailer(table.node(), scope(runs), presets));
    if (runs && !retailer.is_external) config.running.push_back(retailer.name);
    const auto* sql = std::get_if<SqlSettings>(&retailer.source);
    if (sql == nullptr || (!runs && sql->datasource.empty())) continue;
    if (!has(keys_of(datasources), sql->datasource)) {
      Section(table)["datasource"].fail(
          cat("names no [datasources] table", suggestion(sql->datasource, keys_of(datasources))));
    }
    if (runs) datasources_used.push_back(sql->datasource);
  }
  for (const Setting& table : datasources) {
    config.datasources.push_back(read_datasource(table.node(), scope(has(datasources_used, table.key()))));
  }
  // Another database gives other prices, so it must not be served the old one's cached replies.
  for (Retailer& retailer : config.retailers) {
    const auto* sql = std::get_if<SqlSettings>(&retailer.source);
    if (sql == nullptr) continue;
    const auto used = std::ranges::find(config.datasources, sql->datasource, &Datasource::name);
    if (used == config.datasources.end()) continue;
    const sql::Database& database = used->database;
    retailer.digest = to_hex(stable_hash(
        cat(retailer.digest, database.location, ' ', database.pool_size, database.allow_plain_text ? " plain" : "")));
  }
}

void require_retailers(Section& file, const std::vector<std::string>& names) {
  const std::vector<Setting> retailers = file["retailers"].members();
  for (const std::string& name : names) {
    if (has(keys_of(retailers), name)) continue;
    file.table().fail(cat("has no retailer ", quote(name), suggestion(name, keys_of(retailers))));
  }
}

Config read_config(const Node& root, const Source& source, const Parts& parts, std::span<const EmbeddedFile> presets) {
  const std::string& path = source.path;
  const std::string folder = std::filesystem::absolute(path).parent_path().string();

  Scope always{folder, true};
  Scope frontend{folder, parts.frontend};
  Scope broker{folder, parts.broker};
  Scope matching{folder, parts.frontend || parts.workers};
  Section file({&root, "", always});
  for (const std::string_view key : {"state_dir", "frontend", "broker", "search", "log", "retailers", "datasources"})
    file[key];
  for (const std::string_view key : {"store", "watches", "channels"}) file[key];
  file.finish();
  const auto section = [&](const char* key, Scope& scope) { return Section({root.find(key), key, scope}); };

  Config config{.frontend = read_frontend(section("frontend", frontend)),
                .broker = read_broker(section("broker", broker), path),
                .search = read_search(section("search", frontend), section("search", matching))};
  config.file_name = std::filesystem::path(path).filename();
  read_log(section("log", always), config);
  config.state_dir = read_state_dir(file["state_dir"], folder);
  config.watches = read_watches(section("store", frontend), section("watches", frontend), section("channels", frontend),
                                config.state_dir);
  // A later text may drop a retailer that this process was started for.
  if (source.text == source.text_at_start) require_retailers(file, parts.retailers);
  read_sources(file, parts, folder, presets, config);
  if (parts.frontend) refuse_to_publish(config.frontend.web_root, private_paths(root, path));
  return config;
}

}  // namespace

const Retailer& Config::retailer(std::string_view name) const {
  return retailers.at(
      static_cast<std::size_t>(std::ranges::find(retailers, name, &Retailer::name) - retailers.begin()));
}

Source read_source(const std::string& path) {
  const auto text = read_file(path, 16 * kMiB);
  if (!text) throw ConfigError(text.error().message);
  return {.path = path, .text = *text, .text_at_start = *text};
}

Config load(const Source& source, const Parts& parts, std::span<const EmbeddedFile> presets) {
  Node root = parse_toml(source.text, source.path);
  // The whole text is checked as it stands, so that the next restart will not fail.
  Config config = read_config(root, source, parts, presets);
  std::vector<std::string> kept;
  if (source.text != source.text_at_start)
    kept = restore_startup_settings(root, parse_toml(source.text_at_start, source.path));
  if (!kept.empty()) {
    config = read_config(root, source, parts, presets);
    config.needs_restart = std::move(kept);
  }
  if (source.had_api_keys && !std::exchange(config.frontend.needs_key, true))
    config.needs_restart.emplace_back("frontend.api_keys");
  return config;
}

Config load(const std::string& path, const Parts& parts, std::span<const EmbeddedFile> presets) {
  return load(read_source(path), parts, presets);
}

}  // namespace pb::config
