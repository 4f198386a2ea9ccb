pb_library(pb_sql USES pb_http WRAPS SQLite::SQLite3 PkgConfig::Pq)
