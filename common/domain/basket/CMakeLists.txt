pb_library(pb_basket USES pb_ranking)
pb_embed(pb_basket basket_data "${CMAKE_CURRENT_SOURCE_DIR}/data" *.txt)
