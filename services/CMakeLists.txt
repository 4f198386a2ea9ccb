add_subdirectory(broker)
