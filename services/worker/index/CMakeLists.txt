pb_library(pb_index USES pb_ranking pb_proto)
