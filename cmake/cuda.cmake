# Turns CUDA on. Unless told otherwise, it compiles for this machine's GPUs.
if(NOT CELLGLASS_CUDA)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  include(CheckLanguage)
  include("${CMAKE_CURRENT_LIST_DIR}/architectures.cmake")
  check_language(CUDA)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE gpus ERROR_QUIET
                  RESULT_VARIABLE failed)
  if(failed)
    set(gpus "")  # its complaint may hold a version number
  endif()
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE codes ERROR_QUIET)
  choose_architectures(architectures "${gpus}" "${codes}")
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPUs to compile for")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 13.0 REQUIRED)
