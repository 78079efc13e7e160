# `cmake --install` makes a folder that runs anywhere. Its components are `library`, `viewer`, `nvrtc` and `tests`.
include(CMakePackageConfigHelpers)

set_target_properties(cellglass_engine PROPERTIES EXPORT_NAME engine)
set_target_properties(cellglass_search PROPERTIES EXPORT_NAME search)
install(TARGETS cellglass_engine cellglass_search EXPORT cellglass-targets ARCHIVE DESTINATION lib COMPONENT library
        INCLUDES DESTINATION include/cellglass)
install(DIRECTORY engine DESTINATION include/cellglass COMPONENT library FILES_MATCHING PATTERN "*.hpp"
        REGEX "/compat/include$" EXCLUDE)
install(DIRECTORY engine/compat/include/engine DESTINATION include/cellglass COMPONENT library)
install(FILES LICENSE DESTINATION share/doc/cellglass COMPONENT library)
install(EXPORT cellglass-targets NAMESPACE cellglass:: DESTINATION lib/cmake/cellglass COMPONENT library)
configure_file(cmake/cellglass-config.cmake.in package/cellglass-config.cmake @ONLY)
write_basic_package_version_file(package/cellglass-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION lib/cmake/cellglass COMPONENT library)

install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()" ALL_COMPONENTS)

# install_programs(COMPONENT TARGETS...): the programs, and every library of theirs that is not the system's own.
function(install_programs component)
  set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
  install(TARGETS ${ARGN} RUNTIME_DEPENDENCY_SET ${component} RUNTIME DESTINATION bin COMPONENT ${component})
  install(RUNTIME_DEPENDENCY_SET ${component}
          PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so"
          POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/"
          LIBRARY DESTINATION lib COMPONENT ${component})
endfunction()

if(CELLGLASS_APP)
  # conda-forge's ImGui links SDL2, which opens SDL3 as it loads and aborts without it.
  find_package(SDL3 QUIET)
  if(TARGET SDL3::SDL3-shared)
    install(IMPORTED_RUNTIME_ARTIFACTS SDL3::SDL3-shared RUNTIME_DEPENDENCY_SET viewer
            LIBRARY DESTINATION lib COMPONENT viewer)
  endif()
  install_programs(viewer cellglass)
  install(DIRECTORY assets/scenes assets/lessons assets/exercises DESTINATION share/cellglass/assets COMPONENT viewer)
  install(FILES assets/desktop/cellglass.desktop DESTINATION share/applications COMPONENT viewer)
  install(FILES assets/desktop/cellglass.svg DESTINATION share/icons/hicolor/scalable/apps COMPONENT viewer)
  install(FILES README.md LICENSE DESTINATION share/doc/cellglass COMPONENT viewer)
  install(DIRECTORY docs DESTINATION share/doc/cellglass COMPONENT viewer PATTERN make-pictures EXCLUDE)
endif()

# What the kernel lab loads as it runs, where engine/lab/compile/toolkit.cpp looks first.
if(CELLGLASS_APP AND CELLGLASS_NVRTC)
  file(REAL_PATH "${CELLGLASS_NVRTC}" nvrtc)
  install(PROGRAMS "${nvrtc}" DESTINATION lib RENAME libnvrtc.so.13 COMPONENT nvrtc)
  cmake_path(GET nvrtc PARENT_PATH folder)
  file(GLOB builtins "${folder}/libnvrtc-builtins.so.13.?")
  foreach(link IN LISTS builtins)
    cmake_path(GET link FILENAME name)
    file(REAL_PATH "${link}" library)
    install(PROGRAMS "${library}" DESTINATION lib RENAME ${name} COMPONENT nvrtc)
  endforeach()
endif()
if(CELLGLASS_APP AND CELLGLASS_CUDA_HEADERS)
  # NVIDIA's licence lets these be passed on, but not cooperative_groups.h.
  file(GLOB halves "${CELLGLASS_CUDA_HEADERS}/cuda_fp16.h*" "${CELLGLASS_CUDA_HEADERS}/cuda_bf16.h*")
  install(FILES ${halves} DESTINATION share/cellglass/cuda/include COMPONENT nvrtc)
  install(DIRECTORY "${CELLGLASS_CUDA_HEADERS}/cccl" DESTINATION share/cellglass/cuda/include COMPONENT nvrtc)
endif()

if(CELLGLASS_TESTS AND CELLGLASS_APP)
  install_programs(tests engine_tests physics_tests lab_tests app_tests example_own_array)
endif()
