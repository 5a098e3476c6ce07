# One executable holds every test. Each <folder>/<name>_test.cpp is the CTest entry <folder>_<name>.
ddma_precompile(test_headers -O0) # quick to build; the arithmetic is in the library
target_compile_definitions(test_headers INTERFACE DDMA_BINARY="$<TARGET_FILE:ddma>"
                           DDMA_EXAMPLES_DIR="${PROJECT_BINARY_DIR}/examples" DDMA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_executable(ddma_tests main.cpp)
target_link_libraries(ddma_tests PRIVATE ddma_library test_headers)
add_dependencies(ddma_tests ddma examples)

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(file IN LISTS test_files)
  string(REGEX REPLACE "_test\\.cpp$" "" suite ${file})
  string(REPLACE "/" "_" suite ${suite})
  # A target each: within one, a new file with a definition of its own would rebuild all the others.
  add_library(${suite}_test OBJECT ${file})
  target_compile_definitions(${suite}_test PRIVATE DDMA_SUITE="${suite}")
  target_link_libraries(${suite}_test PRIVATE test_headers)
  target_link_libraries(ddma_tests PRIVATE ${suite}_test)
  add_test(NAME ${suite} COMMAND ddma_tests ${suite}.)
  set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77)
  if(suite MATCHES "^(cli_runs|store_results)$") # the longest start first
    set_tests_properties(${suite} PROPERTIES COST 100)
  endif()
endforeach()

include(${CMAKE_CURRENT_SOURCE_DIR}/extras.cmake)
