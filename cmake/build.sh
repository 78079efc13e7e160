# Configures and compiles with the tools of environment.yml. Sourced by scripts, which set $root.
# shellcheck shell=bash
# shellcheck source=cmake/environment.sh
source "$root/cmake/environment.sh"
tools=$environments/tools

# For what is given to others. Machine code runs on its own architecture and on later ones with the same first digit; the
# PTX of the last serves cards that are newer still.
every_architecture='75-real;80-real;86-real;90-real;100-real;120'

has_driver() { [[ -e /proc/driver/nvidia/version || -e /usr/lib/wsl/lib/libcuda.so.1 ]]; }

# An explicit choice wins. Otherwise a checkout that has CUDA keeps it, and a driver asks for it.
wants_cuda() {
  case ${CELLGLASS_CUDA:-} in
    1) return 0 ;;
    0) return 1 ;;
    "") [[ -x $tools/bin/nvcc ]] || has_driver ;;
    *) fail "CELLGLASS_CUDA must be 1 or 0, not '$CELLGLASS_CUDA'" ;;
  esac
}

# Sets $cuda to ON or OFF, and $toolchain to the flags that make CMake use the environment.
set_up_tools() {
  toolchain=(-G Ninja -Wno-unused-cli -DCMAKE_MAKE_PROGRAM="$tools/bin/ninja" -DCMAKE_PREFIX_PATH="$tools"
    -DCMAKE_CXX_COMPILER="$tools/bin/g++")
  if wants_cuda; then
    cuda=ON
    toolchain+=(-DCMAKE_CUDA_COMPILER="$tools/bin/nvcc" -DCMAKE_CUDA_HOST_COMPILER="$tools/bin/g++")
    ensure_environment "$tools" "$(<"$root/environment.yml")"
  else
    cuda=OFF
    # NVRTC needs no driver, so an old one must not stand in its way.
    CONDA_OVERRIDE_CUDA=13.0 ensure_environment "$tools" "$(sed '/# the CUDA back end/,$d' "$root/environment.yml")"
  fi
  export PATH=$tools/bin:$PATH
}

# configure BUILD [FLAGS]: starts afresh if the flags or the packages have changed.
configure() {
  local build=$1 flags=("${toolchain[@]}" -DCELLGLASS_CUDA="$cuda" "${@:2}") wanted
  [[ ${CELLGLASS_STRICT:-0} != 1 ]] || flags+=(-DCMAKE_COMPILE_WARNING_AS_ERROR=ON)
  wanted=$(echo "$root ${flags[*]} ${CUDAARCHS:-}" && cat "$tools/.packages")
  [[ -f $build/build.ninja && -f $build/.configured && $(<"$build/.configured") == "$wanted" ]] && return
  say "Configuring $build"
  cmake --fresh -S "$root" -B "$build" "${flags[@]}" >&2
  echo "$wanted" >"$build/.configured"
}

# compile BUILD TARGET
compile() { cmake --build "$1" --parallel "$(nproc)" --target "$2" >&2; }
