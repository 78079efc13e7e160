# What every Cellglass target shares.

# For code that does no heavy work, where optimising harder only lengthens the build.
set(light_optimisation "$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${CELLGLASS_SANITIZE}>,-O0,-O1>>")

# cellglass_sources(TARGET FILES...): adds sources and warnings. Without CUDA, a .cu file compiles as plain C++.
function(cellglass_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  list(JOIN warnings "," host_warnings)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_warnings}>")
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CELLGLASS_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    # Small folders that read the same headers share a unit. .ci/lint groups them in the same way.
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE within)
    if(within MATCHES "^app/panels/")
      set(folder panels)
    elseif(within MATCHES "^tests/engine/(benchmark|observe|raster)/")
      set(folder analysis)
    endif()
    if(source MATCHES "(^|/)simd_[^/]*\\.cpp$")
      # Highway includes such a file again for each instruction set.
      set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O3)
    elseif(folder AND NOT source MATCHES "/cub_[^/]*$|/engine/physics/[^/]*\\.cu$")
      # CUB's headers would slow their neighbours, and every model uses the same names for its parts.
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
  if(NOT CELLGLASS_CUDA)
    list(FILTER ARGN INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

# cellglass_embed(TARGET FUNCTION [BELOW FOLDER] FILES...): compiles files into the target, listed by cellglass::FUNCTION().
# Each is named by its file name, or by its path below the folder.
function(cellglass_embed target function)
  cmake_parse_arguments(PARSE_ARGV 2 embed "" BELOW "")
  set(paths ${embed_UNPARSED_ARGUMENTS})
  set(definitions "")
  set(entries "")
  foreach(path IN LISTS paths)
    cmake_path(GET path FILENAME name)
    if(embed_BELOW)
      cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${embed_BELOW}" OUTPUT_VARIABLE name)
    endif()
    string(MAKE_C_IDENTIFIER "cellglass_${function}_${name}" symbol)
    string(APPEND definitions "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n"
           "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\"\n${symbol}_end: .byte 0\n.popsection)\");\n")
    string(APPEND entries "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "engine/core/embedded.hpp"
@definitions@
namespace cellglass {
std::span<const EmbeddedFile> @function@() {
  static const std::initializer_list<EmbeddedFile> files = {
@entries@  };
  return files;
}
}
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${paths}" SKIP_PRECOMPILE_HEADERS ON)
  target_sources(${target} PRIVATE "${source}")
endfunction()
