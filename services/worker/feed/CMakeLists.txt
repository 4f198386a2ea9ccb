pb_library(pb_feed USES pb_reading WRAPS LibArchive::LibArchive ICU::uc ${CSV_LIBRARY})
