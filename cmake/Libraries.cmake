# pb_use_standard_headers(TARGET) has GCC parse the usual standard headers once for all such targets.
# A strict build goes without, as that would hide a missing include and keep ccache from serving other checkouts.
function(pb_use_standard_headers target)
  if(PB_WARNINGS_AS_ERRORS OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    return()
  endif()
  if(NOT TARGET pb_standard_headers)
    # CMake precompiles headers only for a target that has a source.
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cpp" CONTENT "")
    add_library(pb_standard_headers OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
    target_link_libraries(pb_standard_headers PRIVATE pb_options)
    target_precompile_headers(pb_standard_headers PRIVATE
      <algorithm> <array> <atomic> <charconv> <chrono> <cmath> <condition_variable> <deque> <filesystem> <functional>
      <list> <map> <memory> <mutex> <optional> <set> <span> <stdexcept> <string> <string_view> <thread>
      <unordered_map> <unordered_set> <utility> <variant> <vector> <tl/expected.hpp>)
  endif()
  target_precompile_headers(${target} REUSE_FROM pb_standard_headers)
endfunction()

# pb_library(NAME [USES ours...] [WRAPS third-party...]) builds the current folder's sources.
# Third-party libraries link privately, as no header of ours includes theirs. tl::expected is the one exception.
function(pb_library name)
  cmake_parse_arguments(ARG "" "" "USES;WRAPS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC pb_options ${ARG_USES} PRIVATE ${ARG_WRAPS})
  pb_use_standard_headers(${name})
endfunction()

# pb_embed(TARGET FUNCTION FOLDER PATTERN...) compiles files in, as `std::span<const EmbeddedFile> pb::FUNCTION()`.
function(pb_embed target function folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DFILES=${files}" "-DOUTPUT=${output}" -P "${script}"
    DEPENDS ${files} "${script}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
