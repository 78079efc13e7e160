# Chooses the GPUs to compile for.

# choose_architectures(RESULT GPUS CODES): GPUS is what nvidia-smi prints, such as 8.6, and CODES is what nvcc can
# compile, such as sm_86. Each GPU gets the newest code that is no newer than itself, whose PTX the driver can finish.
# With no GPU that is Turing's, which runs on every later card.
function(choose_architectures result gpus codes)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" gpus "${gpus}")
  string(REPLACE "." "" gpus "${gpus}")
  string(REGEX MATCHALL "[0-9]+" codes "${codes}")
  set(chosen "")
  foreach(gpu IN LISTS gpus)
    set(best 75)
    foreach(code IN LISTS codes)
      if(code GREATER best AND code LESS_EQUAL gpu)
        set(best ${code})
      endif()
    endforeach()
    list(APPEND chosen ${best})
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  if(NOT chosen)
    set(chosen 75)
  endif()
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()
