# Each example checks its own answer, so each is also a test.
foreach(name association workspace block_map slot_table histogram neighbours)
  add_executable(example_${name})
  cellglass_sources(example_${name} ${name}.cu)
  target_link_libraries(example_${name} PRIVATE cellglass::engine)
  add_test(NAME Examples.${name} COMMAND example_${name})
endforeach()
