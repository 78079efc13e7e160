find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(cellglass_engine STATIC)
add_library(cellglass::engine ALIAS cellglass_engine)
target_include_directories(cellglass_engine PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>"
                           "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/compat/include>")
target_compile_features(cellglass_engine PUBLIC cxx_std_20)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
if(NOT CELLGLASS_CUDA)
  list(FILTER sources EXCLUDE REGEX "/(cub|cuda)_[^/]*$")
endif()
cellglass_sources(cellglass_engine ${sources})

# Without contraction, every CPU kernel rounds the shared distance test in the same way.
set(host_flags -ffp-contract=off -fno-math-errno)
target_compile_options(cellglass_engine PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>")
target_link_libraries(cellglass_engine PUBLIC OpenMP::OpenMP_CXX)
target_link_options(cellglass_engine INTERFACE ${sanitizers})

if(CELLGLASS_CUDA)
  list(JOIN host_flags "," host_flags)
  target_compile_definitions(cellglass_engine PUBLIC CELLGLASS_CUDA)
  target_compile_features(cellglass_engine PUBLIC cuda_std_20)
  target_compile_options(cellglass_engine PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;-Xcompiler=-fopenmp,${host_flags}>")
  target_link_libraries(cellglass_engine PUBLIC CUDA::cudart_static)
endif()

find_package(gemmi REQUIRED)
find_package(hwy REQUIRED)
find_package(LAZPERF REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(cellglass_engine PRIVATE gemmi::gemmi_cpp hwy::hwy LAZPERF::lazperf pugixml::pugixml
                      tomlplusplus::tomlplusplus ZLIB::ZLIB)

file(GLOB scenes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/scenes/*.toml")
cellglass_embed(cellglass_engine embedded_scenes ${scenes})

set(exercises "${PROJECT_SOURCE_DIR}/assets/exercises")
file(GLOB_RECURSE exercise_files CONFIGURE_DEPENDS "${exercises}/*")
cellglass_embed(cellglass_engine embedded_exercises BELOW "${exercises}" ${exercise_files})
file(GLOB lab_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/assets/lab/*.h")
cellglass_embed(cellglass_engine embedded_lab_headers ${lab_headers})
target_link_libraries(cellglass_engine PRIVATE ${CMAKE_DL_LIBS})
if(CELLGLASS_REMEMBER_NVRTC)
  set_source_files_properties(lab/compile/toolkit.cpp PROPERTIES COMPILE_DEFINITIONS
    "CELLGLASS_BUILT_NVRTC=\"${CELLGLASS_NVRTC}\";CELLGLASS_BUILT_CUDA_HEADERS=\"${CELLGLASS_CUDA_HEADERS}\"")
endif()
