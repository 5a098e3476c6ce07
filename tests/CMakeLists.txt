# One executable holds every test. Each <folder>/<name>_test.cpp is the CTest entry <folder>_<name>.
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
add_executable(ddma_tests main.cpp ${test_files})
target_link_libraries(ddma_tests PRIVATE ddma_library)
target_compile_options(ddma_tests PRIVATE -O0) # quick to build; the arithmetic is in the library
target_compile_definitions(ddma_tests PRIVATE DDMA_BINARY="$<TARGET_FILE:ddma>"
                                              DDMA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(ddma_tests ddma)

foreach(file IN LISTS test_files)
  string(REGEX REPLACE "_test\\.cpp$" "" suite ${file})
  string(REPLACE "/" "_" suite ${suite})
  set_source_files_properties(${file} PROPERTIES COMPILE_DEFINITIONS DDMA_SUITE="${suite}")
  add_test(NAME ${suite} COMMAND ddma_tests ${suite}.)
  set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

include(${CMAKE_CURRENT_SOURCE_DIR}/extras.cmake OPTIONAL)
