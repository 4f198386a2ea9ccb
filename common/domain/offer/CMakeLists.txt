pb_library(pb_offer USES pb_money)
pb_embed(pb_offer offer_data "${CMAKE_CURRENT_SOURCE_DIR}/data" *.txt)
