find_program(NODE node REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" e2e/*.test.js browser/*.test.js)
foreach(script IN LISTS scripts)
  string(REPLACE ".test.js" "" name "${script}")
  add_test(NAME "${name}" COMMAND "${NODE}" --test-reporter=spec "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 ENVIRONMENT
    "PRICEBUSTER=$<TARGET_FILE:pricebuster>;TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/tsan-suppressions.txt")
endforeach()
