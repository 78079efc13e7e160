add_executable(fuzz_parsers)
cellglass_sources(fuzz_parsers parsers.cpp lab.cpp)
target_link_libraries(fuzz_parsers PRIVATE cellglass_app)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
