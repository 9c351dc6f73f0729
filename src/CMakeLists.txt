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
  if(line MATCHES "^worker/(mpi|shmem) " OR NOT line MATCHES "^([a-z_]+)/([a-z]+) ")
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
  if(TARGET hopmark_mpi_simgrid AND NOT program STREQUAL front_end)
    set_target_properties(${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
endforeach()

target_link_libraries(hopmark_store PRIVATE simdjson::simdjson)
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
set_target_properties(hopmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin"
                                         INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS hopmark DESTINATION bin)

foreach(api mpi shmem)
  sources_of(kernels worker/${api})
  get_property(names GLOBAL PROPERTY HOPMARK_LIBRARIES_${api})
  if(TARGET hopmark_${api}_simgrid)
    list(APPEND names simgrid)
  endif()
  foreach(name IN LISTS names)
    set(worker worker_${api}_${name})
    set(home libexec/hopmark/${name})
    if(name STREQUAL simgrid)
      add_library(${worker} MODULE ${kernels})
      set_target_properties(${worker} PROPERTIES PREFIX "" SUFFIX "" INSTALL_RPATH_USE_LINK_PATH ON
                                                 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${home}")
    else()
      add_executable(${worker} ${kernels})
    endif()
    target_link_libraries(${worker} PRIVATE hopmark_entry hopmark_${api}_${name})
    set_target_properties(${worker} PROPERTIES OUTPUT_NAME hopmark-${api}
                                               RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${home}")
    add_dependencies(hopmark ${worker})
    if(api STREQUAL shmem)
      # Open MPI 4 finds a program's static data by its symbol _end, which mold does not export.
      target_link_options(${worker} PRIVATE -fuse-ld=bfd)
    endif()

    get_target_property(dialect hopmark_${api}_${name} HOPMARK_DIALECT)
    get_target_property(launcher hopmark_${api}_${name} HOPMARK_LAUNCHER)
    set(note "${PROJECT_BINARY_DIR}/${home}/hopmark-${api}.launcher")
    get_target_property(files hopmark_${api}_${name} HOPMARK_FILES)
    list(JOIN files "\n" files)
    file(GENERATE OUTPUT "${note}" CONTENT "${dialect}\n${launcher}\n${files}\n")
    install(TARGETS ${worker} DESTINATION ${home} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
                                                  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
    install(FILES "${note}" DESTINATION ${home})

    # A worker started under one of OSU's names stands in for that program.
    if(api STREQUAL mpi AND NOT name STREQUAL simgrid)
      set(osu "${PROJECT_BINARY_DIR}/${home}/osu")
      file(MAKE_DIRECTORY "${osu}")
      foreach(program latency bw bibw mbw_mr put_latency get_latency allreduce alltoall)
        file(CREATE_LINK ../hopmark-mpi "${osu}/osu_${program}" SYMBOLIC)
      endforeach()
      install(DIRECTORY "${osu}" DESTINATION ${home})
    endif()
  endforeach()
endforeach()
