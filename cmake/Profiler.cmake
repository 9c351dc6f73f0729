# Builds the profiler for one MPI library. It wraps every function in the library's mpi.h, except
# those that are known never to communicate or wait.

# Regular expressions for those, without MPI_ or MPIX_ before them and _c after them. Timing them
# would cost more than most of them do.
set(HOPMARK_LOCAL_CALLS
    # Handles, attributes, errors and callbacks
    ".*_(c2f|f2c|toint|fromint|function|fn)" "Status_.*" "Abi_.*" "Info_.*" "Op_.*"
    "Attr_.*" "Keyval_.*" ".*_(attr|keyval|get_name|set_name|get_info)"
    "Errhandler_.*" "Error_.*" ".*_errhandler(_x)?" "(Add|Remove|Delete)_error_.*"
    # Datatypes, and work on the process's own memory
    "Type_.*" "Address" "(Pack|Unpack)(_external)?(_size)?" "Reduce_local" "Register_datarep"
    "(Buffer_attach|.*_attach_buffer)"
    # Groups and topologies that exist already
    "Group_(compare|difference|free|intersection|rank|size|translate_ranks|union|(range_)?(in|ex)cl)"
    "Comm_(compare|get_parent|group|rank|remote_group|remote_size|size|test_inter)"
    "Cart_(coords|get|map|rank|shift)" "Cartdim_get" "Dims_create" "Topo_test"
    "Graph_(get|map)" "Graphdims_get" "(Graph|Dist_graph)_neighbors(_count)?"
    # Other questions
    "Get_(address|count|elements|elements_x|library_version|processor_name|version)"
    "Initialized" "Finalized" "Is_thread_main" "Query_.*" "GPU_query_support" "Test_cancelled"
    "Win_(get_group|shared_query)"
    "File_get_(amode|atomicity|byte_offset|group|position|type_extent|view)")

# The library's headers as its compiler sees them. CMake runs again when they change.
function(hopmark_preprocess_mpi result library source)
  get_target_property(compiler ${library} HOPMARK_WRAPPER)
  if(NOT compiler)
    separate_arguments(options UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
    set(compiler "${CMAKE_CXX_COMPILER}" ${options})
  endif()
  set(flags "")
  foreach(pair "-I;HOPMARK_FORWARDS" "-isystem;INTERFACE_SYSTEM_INCLUDE_DIRECTORIES"
               "-D;INTERFACE_COMPILE_DEFINITIONS")
    list(POP_FRONT pair option)
    get_property(values TARGET ${library} PROPERTY ${pair})
    list(TRANSFORM values PREPEND ${option})
    list(APPEND flags ${values})
  endforeach()
  execute_process(COMMAND ${compiler} -std=c++20 -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX ${flags} -E "${source}"
                  RESULT_VARIABLE failed OUTPUT_VARIABLE text ERROR_VARIABLE errors)
  if(failed)
    list(JOIN compiler " " compiler)
    message(FATAL_ERROR "'${compiler} -E' cannot read mpi.h for the profiler. It said:\n${errors}")
  endif()
  string(REGEX MATCHALL "\"/[^\"\n]*/mpi[^\"/\n]*[.]h\"" headers "${text}")
  list(REMOVE_DUPLICATES headers)
  string(REPLACE "\"" "" headers "${headers}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  string(REGEX REPLACE "\n#[^\n]*" "" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Sets `operation` and `form` for a function: MPI_Ibcast_c is the nonblocking form of bcast.
function(hopmark_classify_call name parameters)
  string(REGEX REPLACE "^mpix?_|_c$" "" operation "${name}")
  set(form blocking)
  if(name MATCHES "^mpi_(init|init_thread|finalize|abort|session_init|session_finalize)$")
    set(form lifetime)
  elseif(parameters MATCHES "MPIO?_Request ?[*] ?[a-z_]* ?$" AND NOT operation MATCHES "^(start|cancel|request_free)$")
    if(operation MATCHES "^(.*)_init$")
      set(form persistent)
      set(operation "${CMAKE_MATCH_1}")
    else()
      set(form nonblocking)
      if(operation MATCHES "^(file_)?i(.*)")
        set(operation "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
      endif()
    endif()
  elseif(operation MATCHES "^(file_.*)_begin$")
    set(operation "${CMAKE_MATCH_1}")
  endif()
  # Of the extensions, only Open MPI 4's persistent collectives have the standard's arguments.
  if(name MATCHES "^mpix_" AND NOT form STREQUAL persistent)
    set(operation extension)
  endif()
  set(operation ${operation} PARENT_SCOPE)
  set(form ${form} PARENT_SCOPE)
endfunction()

# Writes a line for each function and for each operation, for worker/profiler/interposed.cpp:
#   HOPMARK_CALL(7, MPI_Ibarrier, barrier, nonblocking, (Word a0, Word a1), a0, a1)
#   HOPMARK_OPERATION(barrier)
function(hopmark_list_calls file header_text)
  string(REGEX REPLACE "[][ \t\r\n]+" " " text "${header_text}")
  string(REGEX MATCHALL "[ ;)]int MPIX?_[A-Z][a-z][A-Za-z0-9_]* ?[(][^()]*[)]" declarations "${text}")
  set(names "")
  set(operations "")
  set(lines "")
  foreach(declaration IN LISTS declarations)
    if(NOT declaration MATCHES "(MPIX?_([A-Za-z0-9_]*)) ?[(](.*)[)]")
      continue()
    endif()
    set(name "${CMAKE_MATCH_1}")
    set(parameters "${CMAKE_MATCH_3}")
    string(REGEX REPLACE "_c$" "" stem "${CMAKE_MATCH_2}")
    set(is_local FALSE)
    foreach(pattern IN LISTS HOPMARK_LOCAL_CALLS)
      if(stem MATCHES "^(${pattern})$")
        set(is_local TRUE)
        break()
      endif()
    endforeach()
    # Only integers and pointers can be passed on as words. MPI_Pcontrol takes anything.
    if(is_local OR name IN_LIST names OR parameters MATCHES "[.][.][.]|(float|double) [a-z]")
      continue()
    endif()

    set(words "")
    if(NOT parameters MATCHES "^ *(void)? *$")
      string(REGEX MATCHALL "," commas "${parameters}")
      list(LENGTH commas last)
      foreach(place RANGE ${last})
        list(APPEND words a${place})
      endforeach()
    endif()
    list(TRANSFORM words PREPEND "Word " OUTPUT_VARIABLE declared)
    list(JOIN declared ", " declared)
    list(JOIN words ", " words)
    if(NOT words)
      set(words 0) # an array cannot be empty
    endif()
    string(TOLOWER "${name}" lower_name)
    hopmark_classify_call(${lower_name} "${parameters}")
    list(LENGTH names number)
    string(APPEND lines "HOPMARK_CALL(${number}, ${name}, ${operation}, ${form}, (${declared}), ${words})\n")
    list(APPEND names ${name})
    list(APPEND operations ${operation})
  endforeach()
  foreach(name MPI_Init MPI_Send MPI_Allreduce MPI_Finalize)
    if(NOT name IN_LIST names)
      message(FATAL_ERROR "The library's mpi.h declares no function ${name}, so the profiler cannot wrap it.")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES operations)
  foreach(operation IN LISTS operations)
    string(APPEND lines "HOPMARK_OPERATION(${operation})\n")
  endforeach()
  file(CONFIGURE OUTPUT "${file}" CONTENT "${lines}" @ONLY)
endfunction()

# It takes the library's headers, but is not linked with it.
function(hopmark_add_profiler name sources)
  set(profiler profiler_${name})
  set(library hopmark_mpi_${name})
  set(generated "${PROJECT_BINARY_DIR}/include/${profiler}")
  file(CONFIGURE OUTPUT "${generated}/headers.cpp" CONTENT "#include \"${sources}/profiler/mpi_headers.hpp\"\n" @ONLY)
  hopmark_preprocess_mpi(header_text ${library} "${generated}/headers.cpp")
  hopmark_list_calls("${generated}/mpi_calls.inc" "${header_text}")

  file(GLOB files CONFIGURE_DEPENDS "${sources}/profiler/*.cpp")
  add_library(${profiler} MODULE ${files})
  target_include_directories(${profiler} PRIVATE "${sources}" "${generated}")
  hopmark_compile_with(${profiler} ${library})
  target_link_libraries(${profiler} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  # The application may bring another C++ runtime, so this one must stay unseen.
  if(HOPMARK_HAS_STATIC_RUNTIME)
    target_link_options(${profiler} PRIVATE ${static_runtime} LINKER:--exclude-libs,ALL LINKER:--gc-sections)
  endif()
  # As one file always, since a call's way through it must be inlined.
  set_target_properties(${profiler} PROPERTIES OUTPUT_NAME hopmark-profile CXX_VISIBILITY_PRESET hidden
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/hopmark/${name}")
  set_property(GLOBAL APPEND PROPERTY HOPMARK_WORKERS ${profiler})
  install(TARGETS ${profiler} DESTINATION libexec/hopmark/${name})
endfunction()
