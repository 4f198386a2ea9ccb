pb_library(pb_search USES pb_transport pb_config pb_ranking pb_json WRAPS pb_http pb_xml)
