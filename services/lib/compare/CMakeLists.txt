pb_library(pb_compare USES pb_search pb_tables)
