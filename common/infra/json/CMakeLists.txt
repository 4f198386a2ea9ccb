pb_library(pb_json USES pb_base WRAPS simdjson::simdjson nlohmann_json::nlohmann_json)
