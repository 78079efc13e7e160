# `cmake --install` makes a folder that runs anywhere: the programs, and every library that is not the system's own.
set(programs cellglass)
if(CELLGLASS_TESTS)
  list(APPEND programs engine_tests app_tests)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
# conda-forge's ImGui links SDL2, which opens SDL3 as it loads and aborts without it.
find_package(SDL3 QUIET)
if(TARGET SDL3::SDL3-shared)
  install(IMPORTED_RUNTIME_ARTIFACTS SDL3::SDL3-shared RUNTIME_DEPENDENCY_SET libraries LIBRARY DESTINATION lib)
endif()
install(RUNTIME_DEPENDENCY_SET libraries
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so"
        POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/"
        LIBRARY DESTINATION lib)
install(DIRECTORY assets DESTINATION share/cellglass)
