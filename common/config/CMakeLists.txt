pb_library(pb_config USES pb_offer pb_http WRAPS tomlplusplus::tomlplusplus)
