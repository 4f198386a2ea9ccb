find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE pb_add pb_broker pb_frontend pb_worker GTest::gmock_main rapidcheck)
# The code under test is optimised; doing the same to the tests would double the build.
target_compile_options(unit_tests PRIVATE -O0)
gtest_discover_tests(unit_tests TEST_PREFIX unit/ DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

find_program(NODE node REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" e2e/*.test.js browser/*.test.js)
foreach(script IN LISTS scripts)
  string(REPLACE ".test.js" "" name "${script}")
  add_test(NAME "${name}" COMMAND "${NODE}" --test-reporter=spec "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 ENVIRONMENT
    "PRICEBUSTER=$<TARGET_FILE:pricebuster>;ASAN_OPTIONS=allocator_may_return_null=1;TSAN_OPTIONS=allocator_may_return_null=1:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/tsan-suppressions.txt")
endforeach()
