# Builds and installs a worker for each library. An installation holds this file too, for the
# workers that a site adds later.
include(CheckLinkerFlag)
include("${CMAKE_CURRENT_LIST_DIR}/Profiler.cmake")

# Compute nodes may lack the C++ runtime of the compiler that was used.
set(static_runtime -static-libstdc++ -static-libgcc)
check_linker_flag(CXX "${static_runtime}" HOPMARK_HAS_STATIC_RUNTIME)

function(hopmark_add_worker api name kernels)
  set(worker worker_${api}_${name})
  set(library hopmark_${api}_${name})
  set(home libexec/hopmark/${name})
  if(name STREQUAL simgrid)
    add_library(${worker} MODULE ${kernels})
    target_link_libraries(${worker} PRIVATE hopmark_entry ${library})
    set_target_properties(${worker} PROPERTIES PREFIX "" SUFFIX "" INSTALL_RPATH_USE_LINK_PATH ON
                                               LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${home}")
  else()
    add_executable(${worker} ${kernels})
    target_link_libraries(${worker} PRIVATE hopmark_entry)
    hopmark_link(${worker} ${library})
    get_target_property(wrapper ${library} HOPMARK_WRAPPER)
    if(HOPMARK_HAS_STATIC_RUNTIME AND NOT wrapper)
      target_link_options(${worker} PRIVATE ${static_runtime})
    endif()
  endif()
  set_target_properties(${worker} PROPERTIES OUTPUT_NAME hopmark-${api}
                                             RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${home}")
  set_property(GLOBAL APPEND PROPERTY HOPMARK_WORKERS ${worker})

  get_target_property(dialect ${library} HOPMARK_DIALECT)
  get_target_property(launcher ${library} HOPMARK_LAUNCHER)
  get_target_property(files ${library} HOPMARK_FILES)
  list(JOIN files "\n" files)
  set(note "${PROJECT_BINARY_DIR}/${home}/hopmark-${api}.launcher")
  file(GENERATE OUTPUT "${note}" CONTENT "${dialect}\n${launcher}\n${files}\n")
  install(TARGETS ${worker} DESTINATION ${home} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
                                                GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(FILES "${note}" DESTINATION ${home})

  # A worker started under one of OSU's names stands in for that program.
  if(api STREQUAL mpi AND NOT name STREQUAL simgrid)
    set(osu "${PROJECT_BINARY_DIR}/${home}/osu")
    file(MAKE_DIRECTORY "${osu}")
    foreach(program latency bw bibw mbw_mr put_latency get_latency allreduce alltoall alltoallv
                    allgatherv gatherv scatterv iallreduce ibcast ireduce igather iscatter
                    iallgather ialltoall init)
      file(CREATE_LINK ../hopmark-mpi "${osu}/osu_${program}" SYMBOLIC)
    endforeach()
    install(DIRECTORY "${osu}" DESTINATION ${home})
  endif()
endfunction()

# `sources` is the folder with mpi/, shmem/ and profiler/.
function(hopmark_add_workers sources)
  foreach(api mpi shmem)
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS "${sources}/${api}/*.cpp")
    get_property(names GLOBAL PROPERTY HOPMARK_LIBRARIES_${api})
    if(TARGET hopmark_${api}_simgrid)
      list(APPEND names simgrid)
    endif()
    foreach(name IN LISTS names)
      hopmark_add_worker(${api} ${name} "${kernels}")
      if(api STREQUAL mpi AND NOT name STREQUAL simgrid)
        hopmark_add_profiler(${name} "${sources}")
      endif()
    endforeach()
  endforeach()
endfunction()
