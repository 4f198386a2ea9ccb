pb_library(pb_demo_shop USES pb_money pb_http pb_json)
