pb_library(pb_fetch USES pb_reading pb_http pb_matching WRAPS pb_crypto nlohmann_json::nlohmann_json)
