#pragma once

#include <cstddef>
#include <string>

namespace pb::sql {

// Where a database is, and how it may be used.
struct Database {
  // A postgresql:// URL, or else the absolute path of a SQLite file.
  std::string location;
  bool is_postgres = false;
  std::size_t pool_size = 4;
  // A public address may be reached without verified TLS.
  bool allow_plain_text = false;

  bool operator==(const Database&) const = default;
};

}  // namespace pb::sql
