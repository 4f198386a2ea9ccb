pb_library(pb_base WRAPS ICU::uc ICU::i18n)
# Every title passes through these loops over bytes, and GCC vectorises them only on request.
target_compile_options(pb_base PRIVATE -ftree-vectorize)
