#pragma once

#include <map>
#include <memory>
#include <string>

#include "common/infra/sql/connection.h"

struct pg_conn;  // NOLINT(readability-identifier-naming): libpq's name.

// Opening a connection to PostgreSQL. Only this folder and its tests use it.
namespace pb::sql {

using PostgresHandle = std::unique_ptr<pg_conn, void (*)(pg_conn*)>;
// libpq's connection keywords, such as "sslmode", with their values.
using PostgresOptions = std::map<std::string, std::string>;

// Makes the options demand verified TLS if the numeric `address` is a public one, where a password could be
// overheard. Returns whether it had to change them.
bool demand_tls_if_public(const std::string& address, PostgresOptions& options);

// Tries the database's hosts in turn, and moves on from one that stays silent.
PostgresHandle connect_to_postgres(const Database& database, const Statement& statement);

// Waits for poll(2) events on the connection. False if `until` came first; throws when the statement must stop.
bool await_postgres(const pg_conn* connection, short events, const Statement& statement,
                    TimePoint until = TimePoint::max());

}  // namespace pb::sql
