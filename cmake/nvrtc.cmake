# Finds NVRTC and NVIDIA's headers for the kernel lab, which loads them as it runs. The build needs neither.
option(CELLGLASS_REMEMBER_NVRTC "Let the program fall back on the NVRTC and headers that the build found" ON)
set(toolkits ${CMAKE_PREFIX_PATH} $ENV{CONDA_PREFIX} ${CUDAToolkit_TARGET_DIR} /usr/local/cuda)
find_file(CELLGLASS_NVRTC libnvrtc.so.13 HINTS ${toolkits} PATH_SUFFIXES lib lib64)
find_path(CELLGLASS_CUDA_HEADERS cuda_fp16.h HINTS ${toolkits} PATH_SUFFIXES targets/x86_64-linux/include include)
if(NOT CELLGLASS_NVRTC)
  message(STATUS "NVRTC was not found; the kernel lab will look for it as it runs")
endif()
