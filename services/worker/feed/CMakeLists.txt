pb_library(pb_feed USES pb_measure pb_reading pb_tables)
