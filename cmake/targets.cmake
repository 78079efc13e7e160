# What every Cellglass target shares.

# cellglass_sources(TARGET FILES...): adds sources and warnings. Without CUDA, a .cu file compiles as plain C++.
function(cellglass_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  list(JOIN warnings "," host_warnings)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-Wpedantic>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_warnings}>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${cellglass_IS_TOP_LEVEL})
  if(NOT CELLGLASS_CUDA)
    list(FILTER ARGN INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

# cellglass_embed(TARGET FUNCTION FILES...): compiles files into the target, listed by cellglass::FUNCTION().
function(cellglass_embed target function)
  set(definitions "")
  set(entries "")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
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
  static const EmbeddedFile files[] = {
@entries@  };
  return files;
}
}
]])
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${ARGN}" SKIP_PRECOMPILE_HEADERS ON
                                                     SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE "${source}")
endfunction()
