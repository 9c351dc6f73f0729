function(sources_of result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${globs})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Each layer is a library that links the one below it. common/ needs only headers, so that a worker
# runs on bare compute nodes.
add_library(hopmark_headers INTERFACE)
target_compile_definitions(hopmark_headers INTERFACE HOPMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(hopmark_headers INTERFACE Boost::headers CLI11::CLI11 fmt::fmt-header-only
                      nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS layers.txt)
file(STRINGS layers.txt lines REGEX "^[a-z_]+/[a-z]+ ")
set(top_of_common hopmark_headers)
foreach(line IN LISTS lines)
  # The kernels' layers are built below, once for each library.
  if(line MATCHES "^worker/(mpi|shmem|profiler) " OR NOT line MATCHES "^([a-z_]+)/([a-z]+) ")
    continue()
  endif()
  set(program ${CMAKE_MATCH_1})
  set(layer hopmark_${CMAKE_MATCH_2})
  sources_of(sources ${program}/${CMAKE_MATCH_2})
  list(FILTER sources EXCLUDE REGEX "/main.cpp$")
  add_library(${layer} STATIC ${sources})
  if(NOT top_of_${program})
    set(top_of_${program} ${top_of_common})
  endif()
  target_include_directories(${layer} PUBLIC ${program})
  target_link_libraries(${layer} PUBLIC ${top_of_${program}})
  set(top_of_${program} ${layer})
  if(NOT program STREQUAL front_end)
    list(PREPEND layers_of_workers ${layer})
    set_target_properties(${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endforeach()

target_link_libraries(hopmark_store PRIVATE simdjson::simdjson ZLIB::ZLIB)
# Filling and checking large buffers is much of a visit, and only -O3 vectorizes those loops.
set_source_files_properties(worker/buffers/message.cpp worker/buffers/sums.cpp
                            PROPERTIES COMPILE_OPTIONS -O3)
set(page "${CMAKE_CURRENT_BINARY_DIR}/page.html")
hopmark_assemble_page("${page}")
set_source_files_properties(front_end/commands/report/document.cpp
                            PROPERTIES COMPILE_DEFINITIONS PAGE_PATH="${page}" OBJECT_DEPENDS "${page}")

# The build tree has the layout of an installation, so the front end finds its workers in both.
add_executable(hopmark front_end/commands/main.cpp)
target_link_libraries(hopmark PRIVATE hopmark_commands)
set_target_properties(hopmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

hopmark_add_workers("${CMAKE_CURRENT_SOURCE_DIR}/worker")
get_property(workers GLOBAL PROPERTY HOPMARK_WORKERS)
add_dependencies(hopmark ${workers})

include(../cmake/Install.cmake)
