add_library(pb_benchmark STATIC benchmark.cpp)
target_link_libraries(pb_benchmark PUBLIC pb_index pb_runtime PRIVATE "${CSV_LIBRARY}")

add_executable(fit_matcher main.cpp boosting.cpp evaluation.cpp trials.cpp)
target_link_libraries(fit_matcher PRIVATE pb_benchmark)

add_executable(measure_short_queries short_queries.cpp)
target_link_libraries(measure_short_queries PRIVATE pb_benchmark)
