pb_library(pb_add USES pb_worker)
pb_embed(pb_add site_word_files "${CMAKE_CURRENT_SOURCE_DIR}" words.txt)
