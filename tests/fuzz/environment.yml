# The compiler for the fuzzer. The libraries come from the main environment.
name: cellglass-fuzz
channels:
  - conda-forge
dependencies:
  - clang-22=22.1
  - compiler-rt=22.1
  - llvm-openmp=22.1
