# Tests that are whole programs, and the fuzzers.
add_test(NAME smoke COMMAND ddma smoke)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_library(no_flock MODULE core/no_flock.cpp)
  add_test(NAME no_flock COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/core/no_flock.sh $<TARGET_FILE:ddma>
                                 $<TARGET_FILE:no_flock>)
  if(NOT CMAKE_CXX_FLAGS MATCHES sanitize) # a sanitizer reserves terabytes
    add_test(NAME long_sweep COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/long_sweep.sh $<TARGET_FILE:ddma>
                                     ${PROJECT_SOURCE_DIR}/docs/examples/maps/wide.txt)
  endif()
endif()

add_test(NAME slurm_array COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/slurm_array.sh
                                  ${PROJECT_SOURCE_DIR}/docs/examples/slurm_array.sh)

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
