add_executable(steady_load steady_load.cpp)
target_link_libraries(steady_load PRIVATE pb_runtime pb_json)

add_executable(routing_bench routing_bench.cpp)
target_link_libraries(routing_bench PRIVATE pb_proto PkgConfig::Zmq)
