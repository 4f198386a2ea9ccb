pb_library(pb_demo_shop USES pb_http pb_json)
