# `cmake --install` makes a folder that runs anywhere: the programs, and every library that is not the system's own.
set(programs cellglass)
if(CELLGLASS_TESTS)
  list(APPEND programs engine_tests app_tests)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET libraries
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|m|dl|rt|pthread))\\.so"
        POST_EXCLUDE_REGEXES "^(/usr)?/lib(64)?/"
        LIBRARY DESTINATION lib)
install(DIRECTORY assets DESTINATION share/cellglass)
