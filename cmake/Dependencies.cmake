find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibArchive REQUIRED)
find_package(LibXml2 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tl-expected REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(FreeXl REQUIRED IMPORTED_TARGET freexl)
pkg_check_modules(Gumbo REQUIRED IMPORTED_TARGET gumbo)
pkg_check_modules(Cbc REQUIRED IMPORTED_TARGET cbc)
pkg_check_modules(Pq REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(Zmq REQUIRED IMPORTED_TARGET libzmq)
find_library(CSV_LIBRARY csv REQUIRED)

# Debian's cpp-httplib is too old to hold a deadline under load, so take a newer header, or fetch one.
function(pb_httplib_is_recent result folder)
  file(STRINGS "${folder}/httplib.h" line REGEX "^#define CPPHTTPLIB_VERSION \"")
  string(REGEX MATCH "[0-9.]+" version "${line}")
  if(NOT version OR version VERSION_LESS 0.43.2)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_path(HTTPLIB_FOLDER httplib.h HINTS "${PROJECT_SOURCE_DIR}/.deps/include" VALIDATOR pb_httplib_is_recent NO_CACHE)
if(NOT HTTPLIB_FOLDER)
  include(FetchContent)
  FetchContent_Declare(
    httplib
    GIT_REPOSITORY https://github.com/yhirose/cpp-httplib
    GIT_TAG b8fe69e4e892ec394ca8de27ab2fe219008690b6 # v0.53.1
    SOURCE_SUBDIR header-only) # No such folder: this skips the library's own build.
  FetchContent_MakeAvailable(httplib)
  set(HTTPLIB_FOLDER "${httplib_SOURCE_DIR}")
endif()
add_library(httplib_header INTERFACE)
target_include_directories(httplib_header SYSTEM INTERFACE "${HTTPLIB_FOLDER}")
target_compile_definitions(httplib_header INTERFACE
  CPPHTTPLIB_LISTEN_BACKLOG=4096) # A burst of connections must not be dropped.
