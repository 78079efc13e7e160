find_package(chemfiles REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

add_library(test_support STATIC)
cellglass_sources(test_support support/main.cpp support/support.cpp)
target_link_libraries(test_support PUBLIC cellglass::engine GTest::gmock rapidcheck chemfiles ZLIB::ZLIB)
target_compile_definitions(test_support PUBLIC CELLGLASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
file(GLOB_RECURSE lab_kernels CONFIGURE_DEPENDS lab/kernels/*)
cellglass_embed(test_support embedded_test_kernels BELOW "${CMAKE_CURRENT_SOURCE_DIR}/lab/kernels" ${lab_kernels})
file(GLOB samples CONFIGURE_DEPENDS samples/*)
cellglass_embed(test_support embedded_samples ${samples})

# cellglass_tests(NAME FOLDER [PROPERTIES...]): one program from every file under the folder.
function(cellglass_tests name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  list(FILTER sources EXCLUDE REGEX "/tests/lab/kernels/")
  if(name STREQUAL engine_tests)
    list(FILTER sources EXCLUDE REGEX "/tests/engine/physics/")
  endif()
  add_executable(${name})
  cellglass_sources(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support)
  if(name STREQUAL engine_tests)  # the others are a single unit each
    target_precompile_headers(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")
  endif()
  target_compile_options(${name} PRIVATE ${light_optimisation})
  if(CELLGLASS_SANITIZE)
    # It would double the time to compile assertions. The libraries, and the tests' own kernels, keep it.
    target_compile_options(${name} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=undefined$<COMMA>float-cast-overflow>")
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600 ${ARGN})
endfunction()

cellglass_tests(engine_tests engine)
# Apart from the rest, so that the long validations can be built alone, with optimisation.
cellglass_tests(physics_tests engine/physics)
cellglass_tests(lab_tests lab)

if(CELLGLASS_APP)
  # Mesa leaks a little as it is unloaded, and by then there is no name to suppress it by.
  cellglass_tests(app_tests app ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
  target_link_libraries(app_tests PRIVATE cellglass_app)
  file(GLOB saved CONFIGURE_DEPENDS saved/*)
  cellglass_embed(app_tests files_saved_by_releases ${saved})
  add_dependencies(app_tests cellglass)
  add_test(NAME Layers.IncludeOnlyWhatTheyMay COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/app/layers_test.cmake")
  add_test(NAME Setup.FetchesAndChecksMicromamba COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh")
  add_test(NAME Setup.ChoosesCodeThatTheGpuCanRun
           COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/architectures_test.cmake")
endif()
