cmake_minimum_required(VERSION 3.20)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of the Release build")
project(hopmark VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

set(HOPMARK_MPI "" CACHE STRING "More MPI libraries, as NAME=/path/to/mpicxx;NAME=...")
set(HOPMARK_SHMEM "" CACHE STRING "More OpenSHMEM libraries, as NAME=/path/to/oshc++;NAME=...")
option(CMAKE_UNITY_BUILD "Compile several files at once, which takes a third of the time" ON)
option(HOPMARK_TESTS "Build the tests" OFF)
option(HOPMARK_BENCH "Build the programs that measure hopmark itself" OFF)
option(HOPMARK_WERROR "Treat warnings as errors" OFF)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow
                    $<$<BOOL:${HOPMARK_WERROR}>:-Werror>)

include(cmake/Libraries.cmake)
include(cmake/Page.cmake)
hopmark_find_libraries()

add_subdirectory(src)

if(HOPMARK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(HOPMARK_BENCH)
  add_subdirectory(bench)
endif()
