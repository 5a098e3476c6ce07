cmake_minimum_required(VERSION 3.21)
set(CMAKE_OSX_DEPLOYMENT_TARGET 13.3 CACHE STRING "The oldest macOS; 13.3 is the first whose to_chars takes floats")
project(ddma VERSION 1.2.0 LANGUAGES CXX)

set(oldest_GNU 11)
set(oldest_Clang 14)
set(oldest_AppleClang 14.0.3)
if(MSVC OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "ddma needs g++ 11, clang 14, Xcode 14.3 or later, and this is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}: name another compiler in CXX, and use a new build folder.")
endif()
string(REGEX MATCH "x86_64|AMD64" x86 "${CMAKE_SYSTEM_PROCESSOR}")

set(DDMA_ARCH "native" CACHE STRING "CPU to build for, such as x86-64-v3; empty for the compiler's default")
set(DDMA_PORTABLE_LANES "" CACHE STRING "4, 8 or 16: use the portable vectors, with this many lanes")
option(DDMA_UNITY "Compile each large folder of experiments/ as one file" ON)
option(DDMA_TESTS "Build the tests" ON)
option(DDMA_PACKAGE "Build for other machines of this kind, and make an archive" OFF)
if(DDMA_PACKAGE)
  set(DDMA_ARCH x86-64-v3)
  set(DDMA_TESTS OFF)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ${PROJECT_IS_TOP_LEVEL})
if(NOT PROJECT_IS_TOP_LEVEL)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the parent may link it into a shared library
endif()
find_package(Threads REQUIRED)

# The headers hold vector code, so every target that links ddma::ddma gets these flags too.
add_library(ddma_flags INTERFACE)
target_include_directories(ddma_flags INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_features(ddma_flags INTERFACE cxx_std_20)
target_link_libraries(ddma_flags INTERFACE Threads::Threads)
target_compile_definitions(ddma_flags INTERFACE DDMA_VERSION="${PROJECT_VERSION}")
# Identical bits need every fused multiply-add to be one that the source asked for.
target_compile_options(ddma_flags INTERFACE -ffp-contract=off -fno-fast-math -fno-math-errno -Wno-psabi)
if(DDMA_PORTABLE_LANES)
  target_compile_definitions(ddma_flags INTERFACE DDMA_PORTABLE_LANES=${DDMA_PORTABLE_LANES})
endif()
# -march sets the padding of a matrix's rows, on which the library and its callers must agree. A parent project
# chooses it with DDMA_ARCH, or leaves that empty and puts its own in CMAKE_CXX_FLAGS.
if(DDMA_ARCH AND x86) # every AArch64 CPU has NEON
  # Tuned for Zen, g++ spills the kernel's pointers to vector registers, where they wait behind the FMAs.
  target_compile_options(ddma_flags INTERFACE -march=${DDMA_ARCH} -mtune=generic -mprefer-vector-width=512)
endif()
if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # MinGW's g++ aligns the stack to 16 bytes, yet spills wider vectors with instructions that need more.
  target_compile_options(ddma_flags INTERFACE -Wa,-muse-unaligned-vector-move)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13) # system_windows.cpp replaces a function of its library
    target_link_options(ddma_flags INTERFACE LINKER:--allow-multiple-definition)
  endif()
endif()
if(PROJECT_IS_TOP_LEVEL)
  target_compile_options(ddma_flags INTERFACE -Wall -Wextra)
endif()

# Makes the target NAME. Whatever links it is compiled with the options that follow, and with the common headers
# parsed once instead of for each file. target_precompile_headers would list every source in the flags.make that
# every object depends on, so that one new source would rebuild all the others.
function(ddma_precompile name)
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE ddma_flags)
  target_compile_options(${name} INTERFACE ${ARGN})
  if(CMAKE_DISABLE_PRECOMPILE_HEADERS OR NOT PROJECT_IS_TOP_LEVEL) # a parent's own flags could spoil it
    return()
  endif()
  set(headers algorithm chrono cmath deque filesystem fstream functional map memory numeric optional set span
              string vector)
  list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
  string(JOIN "" text ${headers} "#ifdef __AVX2__\n#include <immintrin.h>\n#endif\n")
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${name}.h)
  file(CONFIGURE OUTPUT ${header} CONTENT "${text}")
  set_source_files_properties(${header} PROPERTIES LANGUAGE CXX)
  add_library(${name}_parsed OBJECT EXCLUDE_FROM_ALL ${header})
  target_link_libraries(${name}_parsed PRIVATE ddma_flags)
  target_compile_options(${name}_parsed PRIVATE ${ARGN} -xc++-header)
  add_custom_target(${name}_placed ${CMAKE_COMMAND} -E copy_if_different $<TARGET_OBJECTS:${name}_parsed>
                                   ${header}.gch VERBATIM)
  add_dependencies(${name}_placed ${name}_parsed)
  add_dependencies(${name} ${name}_placed)
  target_compile_options(${name} INTERFACE "SHELL:-include \"${header}\"")
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp nn/*.cpp envs/*.cpp algos/*.cpp experiments/*.cpp)
list(FILTER sources EXCLUDE REGEX "/core/(cpu_check|system_posix|system_windows).cpp$")
add_library(ddma_library STATIC EXCLUDE_FROM_ALL ${sources})
# These folders instantiate the same templates in every file, so each is compiled as one, which halves the build.
foreach(folder store batch report cli)
  set(files ${sources})
  list(FILTER files INCLUDE REGEX "/experiments/${folder}/[^/]*$")
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${folder})
endforeach()
set_target_properties(ddma_library PROPERTIES UNITY_BUILD ${DDMA_UNITY} UNITY_BUILD_MODE GROUP)
add_library(ddma::ddma ALIAS ddma_library)
ddma_precompile(ddma_headers)
target_link_libraries(ddma_library PUBLIC ddma_flags PRIVATE ddma_headers)
if(WIN32)
  target_sources(ddma_library PRIVATE core/system_windows.cpp)
  enable_language(RC)
  add_library(ddma_manifest OBJECT EXCLUDE_FROM_ALL core/system_windows.rc) # no linker takes it from an archive
  add_dependencies(ddma_library ddma_manifest)
  target_link_libraries(ddma_library INTERFACE $<TARGET_OBJECTS:ddma_manifest>)
else()
  target_sources(ddma_library PRIVATE core/system_posix.cpp)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return() # a parent gets the library, which is built only if it links it, and nothing else
endif()

if(WIN32 OR (DDMA_PACKAGE AND NOT APPLE)) # macOS has no static system libraries
  add_link_options(-static)
endif()
add_executable(ddma ddma.cpp)
target_link_libraries(ddma PRIVATE ddma_library)
install(TARGETS ddma)

add_custom_target(examples)
file(GLOB examples CONFIGURE_DEPENDS docs/examples/*.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE ddma::ddma)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  add_dependencies(examples ${name})
endforeach()

if(DDMA_PACKAGE)
  set(cpu ${CMAKE_SYSTEM_PROCESSOR})
  if(x86)
    set(cpu ${DDMA_ARCH})
    add_library(cpu_check OBJECT core/cpu_check.cpp)
    target_link_libraries(ddma PRIVATE cpu_check)
  endif()
  if(x86 AND CMAKE_SYSTEM_NAME STREQUAL Linux) # see switch_to_widest_build
    include(ExternalProject)
    ExternalProject_Add(wide SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR wide INSTALL_COMMAND "" BUILD_ALWAYS ON
      CMAKE_ARGS -DDDMA_ARCH=x86-64-v4 -DDDMA_TESTS=OFF -DCMAKE_EXE_LINKER_FLAGS=-static\ -s
                 -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
    install(PROGRAMS ${PROJECT_BINARY_DIR}/wide/ddma TYPE BIN RENAME ddma-avx512-${PROJECT_VERSION})
    set_source_files_properties(core/system_posix.cpp PROPERTIES COMPILE_DEFINITIONS DDMA_HAS_WIDE_BUILD)
  endif()
  install(FILES LICENSE DESTINATION .)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  string(TOLOWER ddma-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${cpu} CPACK_PACKAGE_FILE_NAME)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/..)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()

if(DDMA_TESTS AND NOT WIN32) # they need a POSIX system; Windows has tests/windows.sh
  enable_testing()
  add_subdirectory(tests)
endif()
