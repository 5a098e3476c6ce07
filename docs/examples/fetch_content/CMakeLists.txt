# A project that uses ddma as a library: cmake -S . -B build -DDDMA_URL=<git URL of ddma>
cmake_minimum_required(VERSION 3.21)
project(own_task LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(ddma GIT_REPOSITORY ${DDMA_URL} GIT_TAG HEAD)
FetchContent_MakeAvailable(ddma)

add_executable(own_task ../own_task.cpp)
target_link_libraries(own_task PRIVATE ddma::ddma)
