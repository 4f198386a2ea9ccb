pb_library(pb_offer USES pb_money pb_runtime)
