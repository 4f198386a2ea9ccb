pb_library(pb_feed USES pb_reading pb_tables)
