add_executable(fit_matcher main.cpp benchmark.cpp)
target_link_libraries(fit_matcher PRIVATE pb_index pb_runtime "${CSV_LIBRARY}")
