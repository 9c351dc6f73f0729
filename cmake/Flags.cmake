# How a program is compiled and linked for one MPI or OpenSHMEM library.

# A loaded module's CPATH comes before -isystem, and -I would bring the library's warnings. So -I
# names a folder of headers that each include the library's own, by its full path, as a system header.
function(hopmark_use_headers target directory)
  target_include_directories(${target} SYSTEM INTERFACE "${directory}")
  set(forwards "${PROJECT_BINARY_DIR}/include/${target}")
  target_include_directories(${target} INTERFACE "${forwards}")
  set_target_properties(${target} PROPERTIES HOPMARK_FORWARDS "${forwards}")
  file(GLOB headers "${directory}/mpi*.h" "${directory}/*shmem*.h")
  foreach(header IN LISTS headers)
    cmake_path(GET header FILENAME name)
    file(CONFIGURE OUTPUT "${forwards}/${name}" @ONLY
         CONTENT "#pragma GCC system_header\n#include \"@header@\"\n")
  endforeach()
endfunction()

function(hopmark_adopt_flags target)
  foreach(word IN LISTS ARGN)
    if(word MATCHES "^-I(.+)")
      hopmark_use_headers(${target} "${CMAKE_MATCH_1}")
    elseif(word MATCHES "^-D(.+)")
      target_compile_definitions(${target} INTERFACE "${CMAKE_MATCH_1}")
    elseif(word MATCHES "^-L(.+)")
      list(APPEND directories "${CMAKE_MATCH_1}")
    elseif(word MATCHES "^-l(mpi_cxx|mpicxx|mpichcxx)$")
      # The C++ bindings, which MPI 3 removed.
    elseif(word MATCHES "^-l(m|rt|dl|util|pthread)$")
      list(APPEND parts_of_libc "${word}")
    elseif(word MATCHES "^-l|^/.*\\.(so|a)$")
      list(APPEND libraries "${word}")
    else()
      string(APPEND linker_flags " '${word}'")
    endif()
  endforeach()

  # With -L, a compiler that brings its own C library could take the system's. So libraries are
  # named by their files.
  foreach(library IN LISTS libraries)
    string(REGEX REPLACE "^-l(.*)" "lib\\1.so" name "${library}")
    unset(file)
    find_file(file NAMES "${name}" PATHS ${directories} / NO_DEFAULT_PATH NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
    if(file)
      list(APPEND files "${file}")
      target_link_libraries(${target} INTERFACE "${file}")
    else()
      list(TRANSFORM directories PREPEND -L OUTPUT_VARIABLE searched)
      target_link_libraries(${target} INTERFACE ${searched} "${library}")
    endif()
  endforeach()
  target_link_libraries(${target} INTERFACE ${parts_of_libc})
  # CMake's list of the linker's own folders would hold those of a loaded module too.
  list(FILTER directories EXCLUDE REGEX "^(/usr)?/lib(64|/[^/]*-linux-gnu)?/?$")
  list(TRANSFORM directories PREPEND "LINKER:-rpath,")
  target_link_options(${target} INTERFACE ${directories} "SHELL:${linker_flags}")
  set_target_properties(${target} PROPERTIES HOPMARK_FILES "${files}")
endfunction()

# Builds a program that prints the library's version, with the command that follows `result`.
function(hopmark_build_probe result name compiler)
  set(probe "${PROJECT_BINARY_DIR}/probes/${name}")
  file(WRITE "${probe}.cpp" [[
#ifdef FOR_SHMEM
#include <shmem.h>
int main(int argc, char**) { if (argc > 1) shmem_init(); }
#else
#include <mpi.h>
#include <stdio.h>
int main() {
  static char text[MPI_MAX_LIBRARY_VERSION_STRING];
  int length;
  MPI_Get_library_version(text, &length);
  puts(text);
}
#endif
]])
  file(REMOVE "${probe}")
  execute_process(COMMAND "${compiler}" -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX "${probe}.cpp" -o "${probe}"
                          ${ARGN} OUTPUT_VARIABLE said ERROR_VARIABLE said)
  set(${result} "${probe}" PARENT_SCOPE)
  set(${result}_errors "${said}" PARENT_SCOPE)
endfunction()

# A wrapper such as Cray's CC keeps its flags to itself, so it takes the compiler's place.
function(hopmark_adopt_wrapper target api wrapper)
  string(TOUPPER "-DFOR_${api}" choice)
  hopmark_build_probe(probe ${target} "${wrapper}" ${choice})
  if(NOT EXISTS "${probe}")
    message(FATAL_ERROR "'${wrapper}' cannot build a program for ${api}. Name an MPI or OpenSHMEM "
                        "compiler wrapper, or the flags themselves. It said:\n${probe_errors}")
  endif()
  execute_process(COMMAND ldd "${probe}" OUTPUT_VARIABLE loaded ERROR_QUIET)
  string(REGEX MATCHALL "/[^ \n]*/lib(mpi|oshmem|sma)[^ /\n]*" files "${loaded}")
  set_target_properties(${target} PROPERTIES HOPMARK_FILES "${files}" HOPMARK_WRAPPER "${wrapper}")
endfunction()

# Empty if the wrapper does not show them.
function(hopmark_flags_of result wrapper)
  execute_process(COMMAND "${wrapper}" -show RESULT_VARIABLE failed OUTPUT_VARIABLE shown ERROR_QUIET)
  separate_arguments(words UNIX_COMMAND "${shown}")
  list(POP_FRONT words)
  if(failed OR NOT shown MATCHES " -[IlL]")
    set(words "")
  endif()
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# Compiles `program` with the headers of the library whose interface target is `target`.
function(hopmark_compile_with program target)
  target_include_directories(${program} PRIVATE $<TARGET_PROPERTY:${target},HOPMARK_FORWARDS>)
  target_include_directories(${program} SYSTEM PRIVATE
                             $<TARGET_PROPERTY:${target},INTERFACE_SYSTEM_INCLUDE_DIRECTORIES>)
  target_compile_definitions(${program} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX
                             $<TARGET_PROPERTY:${target},INTERFACE_COMPILE_DEFINITIONS>)
  get_target_property(wrapper ${target} HOPMARK_WRAPPER)
  if(wrapper)
    set(stand_in sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/in-place-of-compiler" "${wrapper}")
    set_target_properties(${program} PROPERTIES CXX_COMPILER_LAUNCHER "${stand_in}")
    target_compile_options(${program} PRIVATE -Wno-error)
  endif()
endfunction()

# Also links it with that library.
function(hopmark_link program target)
  hopmark_compile_with(${program} ${target})
  target_link_libraries(${program} PRIVATE ${target})
  # LD_LIBRARY_PATH must come first, so that a user can ask for another library with --env. And the
  # library may need a newer C library than the compiler brings.
  target_link_options(${program} PRIVATE LINKER:--enable-new-dtags LINKER:--allow-shlib-undefined)
  set_target_properties(${program} PROPERTIES SKIP_BUILD_RPATH ON)
  get_target_property(wrapper ${target} HOPMARK_WRAPPER)
  if(wrapper)
    get_target_property(stand_in ${program} CXX_COMPILER_LAUNCHER)
    set_target_properties(${program} PROPERTIES CXX_LINKER_LAUNCHER "${stand_in}")
  endif()
  if(target MATCHES "^hopmark_shmem")
    # Open MPI 4 finds a program's static data by its symbol _end, which mold does not export.
    target_link_options(${program} PRIVATE -fuse-ld=bfd)
  endif()
endfunction()
