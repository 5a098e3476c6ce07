cmake_minimum_required(VERSION 3.21)
project(ddma VERSION 1.1.0 LANGUAGES CXX)

set(DDMA_ARCH "native" CACHE STRING "CPU to build for, such as x86-64-v3; empty for the compiler's default")
set(DDMA_PORTABLE_LANES "" CACHE STRING "4, 8 or 16: use the portable vectors, with this many lanes")
option(DDMA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DDMA_PACKAGE "Build one static binary for x86-64-v3 Linux, and a tarball of it" OFF)
if(DDMA_PACKAGE)
  set(DDMA_ARCH x86-64-v3)
  set(DDMA_TESTS OFF)
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp nn/*.cpp envs/*.cpp algos/*.cpp experiments/*.cpp)
list(FILTER sources EXCLUDE REGEX core/cpu_check.cpp)
add_library(ddma_library STATIC ${sources})
add_library(ddma::ddma ALIAS ddma_library)
target_include_directories(ddma_library PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_features(ddma_library PUBLIC cxx_std_20)
target_link_libraries(ddma_library PUBLIC Threads::Threads)
target_compile_definitions(ddma_library PUBLIC DDMA_VERSION="${PROJECT_VERSION}")
# Parsing these again for each file would be much of the build's time.
target_precompile_headers(ddma_library PRIVATE <algorithm> <chrono> <cmath> <deque> <filesystem> <functional> <map>
                          <memory> <numeric> <optional> <set> <span> <string> <vector> core/simd.h)

# Identical bits need every fused multiply-add to be one that the source asked for. The headers hold vector
# code, so whatever includes them gets the same flags.
target_compile_options(ddma_library PUBLIC -ffp-contract=off -fno-fast-math -fno-math-errno -Wno-psabi)
if(DDMA_PORTABLE_LANES)
  target_compile_definitions(ddma_library PUBLIC DDMA_PORTABLE_LANES=${DDMA_PORTABLE_LANES})
endif()
if(DDMA_ARCH AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64") # every AArch64 CPU has NEON
  # Tuned for Zen, g++ spills the kernel's pointers to vector registers, where they wait behind the FMAs.
  target_compile_options(ddma_library PUBLIC -march=${DDMA_ARCH} -mtune=generic -mprefer-vector-width=512)
endif()
if(PROJECT_IS_TOP_LEVEL)
  target_compile_options(ddma_library PUBLIC -Wall -Wextra)
endif()

add_executable(ddma ddma.cpp)
target_link_libraries(ddma PRIVATE ddma_library)
install(TARGETS ddma)

if(DDMA_PACKAGE)
  add_library(cpu_check OBJECT core/cpu_check.cpp)
  target_link_libraries(ddma PRIVATE cpu_check -static -s)
  install(FILES LICENSE DESTINATION .)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME ddma-${PROJECT_VERSION}-linux-x86-64-v3)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/..)
  include(CPack)
endif()

if(DDMA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
