# Everything Cellglass is built with. Without an NVIDIA driver, ./run leaves out the last group.
name: cellglass
channels:
  - conda-forge
dependencies:
  # compile
  - cxx-compiler=2.0
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - pkg-config=0.29
  # window
  - imgui=1.92.3
  - implot=0.17
  - glfw=3.5
  - glm=1.0
  - epoxy=1.5
  - libgl-devel=1.7
  - libegl-devel=1.7
  - font-ttf-ibm-plex-sans=1.1
  - font-ttf-source-code-pro=2.038
  - fontconfig=2
  - freetype=2
  - fribidi=1
  # files
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - cli11=2.7
  - libpng=1.6
  - cairo=1.18
  - libutf8proc=2
  - ffmpeg=8.1
  - zlib=1.3
  - gemmi=0.7
  - laz-perf=3.4
  - pugixml=1.15
  # CPU
  - libhwy=1.4
  # tests
  - chemfiles-lib=0.10
  - gtest=1.17
  - rapidcheck=2023.4.13
  # the kernel lab: NVRTC, and the headers that a submission may include
  - cuda-version=13.0
  - cuda-nvrtc=13.0
  - cuda-cccl=13.0
  - cuda-cudart-dev_linux-64=13.0
  # the CUDA back end
  - cuda-nvcc=13.0
  - cuda-cudart-dev=13.0
  - cuda-cudart-static=13.0
  - cuda-nvtx-dev=13.0
