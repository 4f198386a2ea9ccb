pb_library(pb_money USES pb_base WRAPS ICU::uc ICU::i18n)
pb_embed(pb_money money_data "${CMAKE_CURRENT_SOURCE_DIR}/data" *.txt)
