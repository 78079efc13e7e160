# Puts the host code under ASan and UBSan, the CPU side of each kernel included. The first finding ends the program.
if(NOT CELLGLASS_SANITIZE)
  return()
endif()

# nvcc splits its host flags at commas, so each sanitizer has a flag of its own.
set(sanitizers -fsanitize=address -fsanitize=undefined -fsanitize=float-cast-overflow)
if(CELLGLASS_FUZZ)
  set(tuning -fsanitize=fuzzer-no-link)
else()
  # Watching scopes keeps every small vector out of registers, which doubles the time to compile a kernel and to run it.
  set(tuning -fno-sanitize-address-use-after-scope)
  # These add a test to every use of a pointer, and a third to the build. ASan reports the accesses that go astray.
  foreach(check null alignment object-size pointer-overflow vptr)
    list(APPEND tuning -fno-sanitize=${check})
  endforeach()
  # GCC's guess at what is uninitialised goes wrong in instrumented code.
  list(APPEND tuning -Wno-maybe-uninitialized)
endif()
foreach(flag IN LISTS sanitizers tuning ITEMS -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>${flag}")
endforeach()
