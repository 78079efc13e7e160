# A project of its own that uses the engine. docs/library.md says how to build it.
cmake_minimum_required(VERSION 3.25)
project(own_array LANGUAGES CXX)

set(CELLGLASS_CHECKOUT "" CACHE PATH "A checkout to build the engine from, in place of an installed package")
if(CELLGLASS_CHECKOUT)
  include(FetchContent)
  FetchContent_Declare(cellglass SOURCE_DIR "${CELLGLASS_CHECKOUT}")
  FetchContent_MakeAvailable(cellglass)
else()
  find_package(cellglass 0.1 REQUIRED)
endif()

if(CELLGLASS_CUDA)
  enable_language(CUDA)
else()
  set_source_files_properties(own_array.cu PROPERTIES LANGUAGE CXX)
endif()

add_executable(own_array own_array.cu)
target_link_libraries(own_array PRIVATE cellglass::engine)
