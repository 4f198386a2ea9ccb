pb_library(pb_offer USES pb_money)
