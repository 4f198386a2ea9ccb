pb_library(pb_sql USES pb_reading WRAPS SQLite::SQLite3 PkgConfig::Pq)
