pb_library(pb_money USES pb_base WRAPS ICU::uc ICU::i18n)
