find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
set(CMAKE_CXX_FLAGS_RELEASE "-O0")

file(GLOB unit CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit})
target_link_libraries(unit_tests PRIVATE hopmark_commands hopmark_entry GTest::gmock_main rapidcheck)
gtest_discover_tests(unit_tests PROPERTIES LABELS unit ENVIRONMENT "RC_PARAMS=seed=1")

file(GLOB system CONFIGURE_DEPENDS system/*.cpp)
add_executable(system_tests ${system})
target_link_libraries(system_tests PRIVATE hopmark_commands GTest::gmock_main)
add_dependencies(system_tests hopmark)
target_compile_definitions(system_tests PRIVATE BUILD_DIRECTORY="${PROJECT_BINARY_DIR}"
                                                SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}"
                                                CMAKE_PROGRAM="${CMAKE_COMMAND}"
                                                CPACK_PROGRAM="${CMAKE_CPACK_COMMAND}"
                                                CXX_COMPILER="${CMAKE_CXX_COMPILER}")
# Ranks poll, so two launches at once would starve each other.
gtest_discover_tests(system_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST
                     PROPERTIES LABELS system RESOURCE_LOCK cores TIMEOUT 180)

add_subdirectory(tuning)

# Preloaded, it is what a worker finds when it asks for libcuda.so.1.
add_library(stand_in_gpu SHARED gpu/driver.cpp gpu/mpi.cpp)
set_target_properties(stand_in_gpu PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY gpu)
target_compile_options(stand_in_gpu PRIVATE -O2)
target_link_libraries(stand_in_gpu PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(system_tests stand_in_gpu)

if(TARGET hopmark_mpi_simgrid)
  add_library(simulated_ticks MODULE faults/simulated/ticks.cpp)
  target_link_libraries(simulated_ticks PRIVATE hopmark_mpi_simgrid ${CMAKE_DL_LIBS})
  add_dependencies(system_tests simulated_ticks)
endif()

foreach(api mpi shmem)
  get_property(names GLOBAL PROPERTY HOPMARK_LIBRARIES_${api})
  foreach(name IN LISTS names)
    file(GLOB shims CONFIGURE_DEPENDS faults/${api}/*.cpp)
    add_library(faults_${api}_${name} MODULE ${shims})
    target_include_directories(faults_${api}_${name} PRIVATE ../src/worker)
    hopmark_link(faults_${api}_${name} hopmark_${api}_${name})
    target_compile_options(faults_${api}_${name} PRIVATE -O2)
    add_dependencies(system_tests faults_${api}_${name})
    if(api STREQUAL mpi)
      foreach(program known_calls more_calls failing_calls)
        add_executable(${program}_${name} applications/${program}.cpp)
        hopmark_link(${program}_${name} hopmark_mpi_${name})
        target_link_libraries(${program}_${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
        add_dependencies(system_tests ${program}_${name})
      endforeach()
      set(includes "$<TARGET_PROPERTY:hopmark_mpi_${name},INTERFACE_INCLUDE_DIRECTORIES>")
      file(GENERATE OUTPUT includes-${name} CONTENT "-I$<JOIN:${includes}, -I>")
    endif()
  endforeach()
endforeach()
