pb_library(pb_frontend USES pb_search pb_basket_service pb_watching)
pb_embed(pb_frontend page_files "${CMAKE_CURRENT_SOURCE_DIR}/web" *.html *.css *.js *.svg)
pb_embed(pb_frontend api_files "${PROJECT_SOURCE_DIR}/proto" openapi.yaml)
