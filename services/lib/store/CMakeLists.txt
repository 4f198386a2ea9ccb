pb_library(pb_store USES pb_alerting pb_sql pb_json)
pb_embed(pb_store migration_files "${CMAKE_CURRENT_SOURCE_DIR}/migrations" *.sql)
