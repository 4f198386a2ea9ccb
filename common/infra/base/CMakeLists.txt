pb_library(pb_base WRAPS ICU::uc ICU::i18n)
