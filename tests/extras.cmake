# Tests that are whole programs, and the fuzzers.
add_test(NAME smoke COMMAND ddma smoke)

add_executable(example_lanes ${PROJECT_SOURCE_DIR}/docs/examples/lanes.cpp)
target_link_libraries(example_lanes PRIVATE ddma_library)
add_test(NAME example_lanes COMMAND example_lanes)

add_test(NAME settings_doc COMMAND sh -c "\"$0\" list --settings | diff \"$1\" -" $<TARGET_FILE:ddma>
                                   ${PROJECT_SOURCE_DIR}/docs/settings.md)

option(DDMA_FUZZ "Build the fuzzers; needs clang, and -fsanitize=fuzzer-no-link in CMAKE_CXX_FLAGS" OFF)
file(GLOB fuzzers fuzz/*.cpp)
foreach(source ${fuzzers})
  cmake_path(GET source STEM name)
  if(DDMA_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${source}) # so that the linters know its flags
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ddma_library)
endforeach()
