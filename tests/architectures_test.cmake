# A GPU gets code that it can run, even if it is newer than the toolkit.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/../cmake/architectures.cmake")

function(expect gpus wanted)
  choose_architectures(chosen "${gpus}" "sm_75\nsm_80\nsm_86\nsm_89\nsm_90\nsm_100\nsm_110\nsm_103\nsm_120\nsm_121\n")
  if(NOT chosen STREQUAL wanted)
    message(SEND_ERROR "for '${gpus}' it chose '${chosen}', not '${wanted}'")
  endif()
endfunction()

expect("" 75)
expect("6.1\n" 75)
expect("8.6\n" 86)
expect("10.7\n" 103)
expect("14.0\n" 121)
expect("8.6\n9.0\n8.6\n" "86;90")
