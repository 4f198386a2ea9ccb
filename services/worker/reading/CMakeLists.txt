pb_library(pb_reading USES pb_config pb_json pb_xml)
pb_embed(pb_reading format_files "${CMAKE_CURRENT_SOURCE_DIR}/formats" *.toml)
