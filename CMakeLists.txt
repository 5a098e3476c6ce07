cmake_minimum_required(VERSION 3.21)
project(ddma VERSION 1.0.0 LANGUAGES CXX)

set(DDMA_ARCH "native" CACHE STRING "CPU to build for, such as x86-64-v3; empty for the compiler's default")
set(DDMA_PORTABLE_LANES "" CACHE STRING "4, 8 or 16: use the portable vectors, with this many lanes")
option(DDMA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2" CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cpp nn/*.cpp envs/*.cpp algos/*.cpp experiments/*.cpp)
add_library(ddma_library STATIC ${sources})
add_library(ddma::ddma ALIAS ddma_library)
target_include_directories(ddma_library PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_features(ddma_library PUBLIC cxx_std_20)
target_link_libraries(ddma_library PUBLIC Threads::Threads)
target_compile_definitions(ddma_library PUBLIC DDMA_VERSION="${PROJECT_VERSION}")

# Identical bits need every fused multiply-add to be one that the source asked for. The headers hold vector
# code, so whatever includes them gets the same flags.
target_compile_options(ddma_library PUBLIC -ffp-contract=off -fno-fast-math -fno-math-errno -Wno-psabi)
if(DDMA_PORTABLE_LANES)
  target_compile_definitions(ddma_library PUBLIC DDMA_PORTABLE_LANES=${DDMA_PORTABLE_LANES})
endif()
if(DDMA_ARCH AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64") # every AArch64 CPU has NEON
  target_compile_options(ddma_library PUBLIC -march=${DDMA_ARCH} -mprefer-vector-width=512)
endif()
if(PROJECT_IS_TOP_LEVEL)
  target_compile_options(ddma_library PUBLIC -Wall -Wextra)
endif()

add_executable(ddma ddma.cpp)
target_link_libraries(ddma PRIVATE ddma_library)
install(TARGETS ddma)

if(DDMA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
