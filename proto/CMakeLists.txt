pb_library(pb_proto USES pb_offer pb_json)
add_subdirectory(transport)
