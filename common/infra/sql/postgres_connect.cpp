#include "common/infra/sql/postgres_connect.h"

#include <libpq-fe.h>
#include <poll.h>

#include <cstdlib>
#include <filesystem>

#include "common/infra/base/handle.h"
#include "common/infra/base/result.h"
#include "common/infra/base/text.h"
#include "common/infra/http/address.h"
#include "common/infra/http/authorities.h"
#include "common/infra/http/name_lookup.h"

namespace pb::sql {
namespace {

constexpr int kStopCheckMs = 20;
// How long a host may stay silent at first, while there are others to try. It doubles with each round.
constexpr Duration kFirstPatience = 1s;
constexpr std::string_view kTlsHint =
    "; a public address is reached only over verified TLS, so give `sslrootcert` or set `allow_plain_text`";

// Those of the URL, and where it says nothing, those of the environment.
PostgresOptions options_of(const std::string& url) {
  using List = Handle<PQconninfoOption, PQconninfoFree>;
  // libpq's reason would quote the URL, password and all.
  const List written(PQconninfoParse(url.c_str(), nullptr));
  // A bare '@' or '/' in a password would make a part of it the host or port, which messages name.
  const std::string_view before_query = std::string_view(url).substr(0, url.find('?'));
  const std::size_t at = before_query.find('@');
  const bool is_misread =
      at != before_query.rfind('@') || (at != std::string::npos && url.find('/', url.find("//") + 2) < at);
  if (!written || is_misread)
    throw DatabaseError(
        "the datasource's `url` is not a valid PostgreSQL URL; percent-encode any '@', '/', '?' or '%' in its "
        "password");
  PostgresOptions options = {{"fallback_application_name", "pricebuster"}, {"client_encoding", "UTF8"}};
  for (const PQconninfoOption* option = written.get(); option->keyword != nullptr; ++option) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing changes the environment.
    const char* value = option->val == nullptr && option->envvar != nullptr ? std::getenv(option->envvar) : option->val;
    if (value != nullptr) options.try_emplace(option->keyword, value);
  }
  return options;
}

std::string option_of(const PostgresOptions& options, const std::string& keyword) {
  const auto found = options.find(keyword);
  return found == options.end() ? "" : found->second;
}

// One set of options for each host of a list such as "one:5432,two:5433".
std::vector<PostgresOptions> split_by_host(const PostgresOptions& options) {
  std::vector<PostgresOptions> hosts(1, options);
  for (const char* keyword : {"host", "hostaddr", "port"}) {
    const std::string list = option_of(options, keyword);
    const auto values = split(list, ',');
    if (values.size() == 1) continue;
    hosts.resize(std::max(hosts.size(), values.size()), options);
    for (std::size_t i = 0; i < values.size(); ++i) hosts[i][keyword] = values[i];
  }
  if (option_of(options, "target_session_attrs") != "prefer-standby") return hosts;
  std::vector<PostgresOptions> standbys_first;
  for (const char* wanted : {"standby", "any"}) {
    for (const PostgresOptions& host : hosts) standbys_first.emplace_back(host)["target_session_attrs"] = wanted;
  }
  return standbys_first;
}

bool has_own_authorities(const PostgresOptions& options) {
  const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing changes the environment.
  std::error_code ignored;
  return options.contains("sslrootcert") ||
         (home != nullptr && std::filesystem::exists(cat(home, "/.postgresql/root.crt"), ignored));
}

class Connector {
 public:
  Connector(const Database& database, const Statement& statement) : database_(database), statement_(statement) {}

  PostgresHandle connect() {
    std::vector<PostgresOptions> hosts = split_by_host(options_of(database_.location));
    for (Duration patience = kFirstPatience; !hosts.empty(); patience *= 2) {
      std::vector<PostgresOptions> silent;
      for (const PostgresOptions& host : hosts) {
        const Duration share = (statement_.deadline - Clock::now()) / static_cast<int>(hosts.size() - silent.size());
        was_silent_ = false;
        try_host(host, hosts.size() == 1 ? share : std::min(patience, share), patience);
        if (connection_) return std::move(connection_);
        if (was_silent_) silent.push_back(host);
      }
      hosts = std::move(silent);
    }
    throw DatabaseError("PostgreSQL: " + first_error_);
  }

 private:
  // libpq would look the name up itself, and block for as long as that takes.
  void try_host(PostgresOptions options, Duration time, Duration time_for_each_address) {
    const std::string name = option_of(options, "host");
    if (name.empty() || name.starts_with('/') || name.starts_with('@') || !option_of(options, "hostaddr").empty())
      return try_address(std::move(options), Clock::now() + time);
    const TimePoint until = Clock::now() + time;
    const http::NameLookup lookup(name);
    while (!lookup.wait(Millis(kStopCheckMs))) {
      check_time(statement_);
      if (was_silent_ = Clock::now() >= until; was_silent_) return;
    }
    const auto& addresses = lookup.addresses();
    if (!addresses) return note(addresses.error().message);
    for (const std::string& address : *addresses) {
      options["hostaddr"] = address;
      try_address(options, Clock::now() + (addresses->size() == 1 ? time : std::min(time, time_for_each_address)));
      if (connection_) return;
    }
  }

  void try_address(PostgresOptions options, TimePoint until) {
    const bool was_made_strict =
        !database_.allow_plain_text && demand_tls_if_public(option_of(options, "hostaddr"), options);
    PostgresHandle connection = start(options);
    for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK; state = PQconnectPoll(connection.get())) {
      if (state == PGRES_POLLING_FAILED || PQstatus(connection.get()) == CONNECTION_BAD)
        return note(cat(tidy(PQerrorMessage(connection.get())), was_made_strict ? kTlsHint : ""));
      // A service file can name hosts that the URL does not. Nothing has been sent to this one yet.
      if (!database_.allow_plain_text && demand_tls_if_public(PQhostaddr(connection.get()), options))
        return try_address(std::move(options), until);
      if (!await_postgres(connection.get(), state == PGRES_POLLING_READING ? POLLIN : POLLOUT, statement_, until)) {
        was_silent_ = true;
        return;
      }
    }
    connection_ = std::move(connection);
  }

  static PostgresHandle start(const PostgresOptions& options) {
    std::vector<const char*> keywords;
    std::vector<const char*> values;
    for (const auto& [keyword, value] : options) {
      keywords.push_back(keyword.c_str());
      values.push_back(value.c_str());
    }
    keywords.push_back(nullptr);
    values.push_back(nullptr);
    return {PQconnectStartParams(keywords.data(), values.data(), 0), PQfinish};
  }

  void note(const std::string& error) {
    if (first_error_.empty()) first_error_ = error;
  }

  const Database& database_;
  const Statement& statement_;
  PostgresHandle connection_{nullptr, PQfinish};
  // Of the host tried last.
  bool was_silent_ = false;
  std::string first_error_;
};

}  // namespace

bool demand_tls_if_public(const std::string& address, PostgresOptions& options) {
  if (http::is_private_address(address) || option_of(options, "sslmode").starts_with("verify-")) return false;
  options["sslmode"] = "verify-full";
  if (!has_own_authorities(options)) options["sslrootcert"] = http::authorities_file();
  return true;
}

PostgresHandle connect_to_postgres(const Database& database, const Statement& statement) {
  return Connector(database, statement).connect();
}

bool await_postgres(const pg_conn* connection, short events, const Statement& statement, TimePoint until) {
  pollfd wanted{PQsocket(connection), events, 0};
  while (true) {
    check_time(statement);
    if (poll(&wanted, 1, kStopCheckMs) > 0) return true;
    if (Clock::now() >= until) return false;
  }
}

}  // namespace pb::sql
