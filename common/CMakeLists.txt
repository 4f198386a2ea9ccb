add_subdirectory(infra)
add_subdirectory(domain)
add_subdirectory(config)
