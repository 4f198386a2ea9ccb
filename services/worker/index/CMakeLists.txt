pb_library(pb_index USES pb_matching pb_proto)
