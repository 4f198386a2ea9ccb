pb_library(pb_matching USES pb_offer)
pb_embed(pb_matching matching_data "${CMAKE_CURRENT_SOURCE_DIR}/data" *.txt)
