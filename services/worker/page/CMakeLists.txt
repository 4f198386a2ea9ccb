pb_library(pb_page USES pb_reading)
pb_embed(pb_page page_word_files "${CMAKE_CURRENT_SOURCE_DIR}" cues.txt)
pb_embed(pb_page paging_word_files "${CMAKE_CURRENT_SOURCE_DIR}" paging.txt)
