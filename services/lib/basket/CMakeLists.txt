pb_library(pb_basket_service USES pb_basket pb_search WRAPS pb_tables PkgConfig::Cbc)
# CBC's headers are large, and define many macros.
set_source_files_properties(cbc.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
