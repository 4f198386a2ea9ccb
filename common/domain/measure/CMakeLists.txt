pb_library(pb_measure USES pb_offer)
pb_embed(pb_measure measure_data "${CMAKE_CURRENT_SOURCE_DIR}/data" *.txt)
