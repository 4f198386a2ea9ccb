add_subdirectory(money)
add_subdirectory(offer)
add_subdirectory(matching)
add_subdirectory(ranking)
