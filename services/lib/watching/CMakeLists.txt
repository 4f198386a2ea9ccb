pb_library(pb_watching USES pb_store pb_search WRAPS pb_crypto pb_mail)
