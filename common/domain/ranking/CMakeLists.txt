pb_library(pb_ranking USES pb_matching pb_measure)
pb_embed(pb_ranking ranking_data "${CMAKE_CURRENT_SOURCE_DIR}/data" *.txt)
