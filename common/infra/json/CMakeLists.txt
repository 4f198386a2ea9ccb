pb_library(pb_json USES pb_base WRAPS simdjson::simdjson)
