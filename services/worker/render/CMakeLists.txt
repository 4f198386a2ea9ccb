pb_library(pb_render USES pb_fetch WRAPS pb_crypto nlohmann_json::nlohmann_json)
