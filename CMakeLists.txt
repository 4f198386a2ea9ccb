cmake_minimum_required(VERSION 3.25)
project(pricebuster VERSION 0.1.0 DESCRIPTION "Self-hosted price search across many retailers" LANGUAGES CXX)

option(PB_TESTS "Build the tests and developer tools" OFF)
option(PB_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
set(PB_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

include(cmake/Dependencies.cmake)
include(cmake/Libraries.cmake)

add_library(pb_options INTERFACE)
target_include_directories(pb_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_link_libraries(pb_options INTERFACE Threads::Threads tl::expected)
# Objects name their sources by relative path, so that ccache serves every checkout.
target_compile_options(pb_options INTERFACE "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
# Designated initialisers leave fields out on purpose.
target_compile_options(pb_options INTERFACE -Wall -Wextra -Wconversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 reports these falsely inside std::string, std::string_view and std::optional.
  target_compile_options(pb_options INTERFACE -Wno-restrict -Wno-stringop-overread -Wno-maybe-uninitialized)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # It reports libstdc++ 12's own use of get_temporary_buffer.
  target_compile_options(pb_options INTERFACE -Wno-deprecated-declarations)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  # A unity build includes each source, so GCC takes its local types for those of a header.
  target_compile_options(pb_options INTERFACE -Wno-subobject-linkage)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC collects its garbage less often, which saves about a twentieth of its time.
  target_compile_options(pb_options INTERFACE --param=ggc-min-heapsize=524288)
endif()
if(PB_WARNINGS_AS_ERRORS)
  target_compile_options(pb_options INTERFACE -Werror)
endif()
if(PB_SANITIZE)
  target_compile_options(pb_options INTERFACE -fsanitize=${PB_SANITIZE} -fno-sanitize-recover=all -g1 -O1)
  # UBSan's check of dynamic types opens a pipe, so it raises false alarms in the tests that use up all descriptors.
  target_compile_options(pb_options INTERFACE -fno-sanitize=vptr)
  target_link_options(pb_options INTERFACE -fsanitize=${PB_SANITIZE})
endif()

add_subdirectory(common)
add_subdirectory(proto)
add_subdirectory(services)
include(cmake/Package.cmake)

# No search waits for this code, and less optimisation saves about a third of the time to compile it.
foreach(target IN ITEMS pricebuster pb_add pb_alerting pb_basket_service pb_compare pb_config pb_crypto pb_demo_shop
                        pb_mail pb_render pb_sql pb_store pb_watcher pb_watching)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

if(PB_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/bench)
  add_subdirectory(tools/fit_matcher)
endif()
if(PB_TESTS OR PB_SANITIZE MATCHES fuzzer)
  add_subdirectory(tests/fuzz)
endif()
