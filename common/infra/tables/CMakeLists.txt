pb_library(pb_tables USES pb_xml WRAPS pb_runtime LibArchive::LibArchive ZLIB::ZLIB PkgConfig::FreeXl ${CSV_LIBRARY})
