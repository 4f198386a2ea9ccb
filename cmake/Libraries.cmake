# pb_library(NAME [USES ours...] [WRAPS third-party...]) builds the current folder's sources.
# Third-party libraries link privately, as no header of ours includes theirs. tl::expected is the one exception.
function(pb_library name)
  cmake_parse_arguments(ARG "" "" "USES;WRAPS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC pb_options ${ARG_USES} PRIVATE ${ARG_WRAPS})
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
