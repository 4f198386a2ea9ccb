pb_library(pb_runtime USES pb_base WRAPS pb_json spdlog::spdlog PkgConfig::Prometheus)
