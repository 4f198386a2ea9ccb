pb_library(pb_broker USES pb_transport pb_config)
