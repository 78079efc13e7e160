# cellglass::search: the structures and queries alone. It needs nothing but a C++20 compiler, and uses CUDA, OpenMP and
# Highway where it finds them.
add_library(cellglass_search STATIC)
add_library(cellglass::search ALIAS cellglass_search)
set_target_properties(cellglass_search PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(cellglass_search PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>"
                           "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/compat/include>")
target_compile_features(cellglass_search PUBLIC cxx_std_20)

find_package(hwy 1.2 QUIET)
if(hwy_FOUND)
  list(FILTER search_sources EXCLUDE REGEX "/scalar_[^/]*$")
  target_link_libraries(cellglass_search PRIVATE hwy::hwy)
else()
  list(FILTER search_sources EXCLUDE REGEX "/simd_[^/]*$")
endif()
cellglass_sources(cellglass_search ${search_sources})

# Without contraction, every CPU kernel rounds the shared distance test in the same way.
set(host_flags -ffp-contract=off -fno-math-errno)
target_compile_options(cellglass_search PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>")
target_compile_options(cellglass_search PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>")
target_link_options(cellglass_search INTERFACE ${sanitizers})

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_FOUND)
  target_link_libraries(cellglass_search PUBLIC OpenMP::OpenMP_CXX)
  list(PREPEND host_flags -fopenmp)
endif()

if(CELLGLASS_CUDA)
  list(JOIN host_flags "," host_flags)
  target_compile_definitions(cellglass_search PUBLIC CELLGLASS_CUDA)
  target_compile_features(cellglass_search PUBLIC cuda_std_20)
  target_compile_options(cellglass_search PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${host_flags}>")
  if(CELLGLASS_ENGINE)
    target_compile_options(cellglass_search PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
  endif()
  target_link_libraries(cellglass_search PUBLIC CUDA::cudart_static)
endif()
