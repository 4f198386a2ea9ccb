pb_library(pb_http USES pb_runtime WRAPS pb_json httplib_header CURL::libcurl)
target_compile_definitions(pb_http PRIVATE PB_VERSION="${PROJECT_VERSION}")
