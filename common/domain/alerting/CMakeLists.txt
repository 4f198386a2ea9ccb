pb_library(pb_alerting USES pb_money)
