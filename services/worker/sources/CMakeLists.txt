pb_library(pb_sources USES pb_fetch pb_feed pb_page pb_render pb_sql)
