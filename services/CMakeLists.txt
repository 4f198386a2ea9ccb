add_subdirectory(broker)
add_subdirectory(frontend)
add_subdirectory(worker)
