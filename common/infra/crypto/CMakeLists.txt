pb_library(pb_crypto WRAPS OpenSSL::Crypto)
