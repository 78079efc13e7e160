# Turns CUDA on. It compiles for this machine's GPU, or else for Turing, whose PTX runs on every later card.
if(NOT CELLGLASS_CUDA)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities ERROR_QUIET)
  set(architecture 75)
  if(capabilities MATCHES "^([0-9]+)\\.([0-9])" AND capabilities VERSION_GREATER 7.5)
    set(architecture ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architecture} CACHE STRING "GPUs to compile for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 13.0 REQUIRED)
