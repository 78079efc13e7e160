# cellglass._core, the compiled part of the Python package. The whole package can be imported from this build folder.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(cellglass_python STABLE_ABI NB_SUPPRESS_WARNINGS)
cellglass_sources(cellglass_python binding/arrays.cpp binding/module.cpp binding/place.cpp)
target_link_libraries(cellglass_python PRIVATE cellglass::search)
target_compile_definitions(cellglass_python PRIVATE CELLGLASS_VERSION="${PROJECT_VERSION}")
# Other extensions in the process may carry another C++ library, or another CUDA runtime.
target_link_options(cellglass_python PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
set_target_properties(cellglass_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY cellglass)
install(TARGETS cellglass_python LIBRARY DESTINATION cellglass COMPONENT python EXCLUDE_FROM_ALL)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" cellglass/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
