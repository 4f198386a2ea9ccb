pb_library(pb_mail USES pb_http WRAPS CURL::libcurl pb_crypto)
