# What an installation holds besides the workers, and the packages that are made of it.

# A tree that is moved to another machine takes simdjson along, and the C++ runtime unless that is
# the system's. A .deb depends on their packages instead.
set_target_properties(hopmark PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/hopmark")
install(TARGETS hopmark RUNTIME_DEPENDENCY_SET carried DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET carried DESTINATION lib/hopmark COMPONENT carried
        PRE_INCLUDE_REGEXES "^lib(simdjson|stdc\\+\\+|gcc_s)" PRE_EXCLUDE_REGEXES "."
        POST_INCLUDE_REGEXES simdjson POST_EXCLUDE_REGEXES "^(/usr)?/lib")

install(FILES ../README.md ../CHANGELOG.md ../LICENSE ../ARCHITECTURE.md ../CONTRIBUTING.md
        DESTINATION share/doc/hopmark)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/hopmark USE_SOURCE_PERMISSIONS)
install(FILES ../third_party/plot/LICENSES DESTINATION share/doc/hopmark/third_party/plot)

# The program prints its own manual page and completion scripts.
if(NOT CMAKE_CROSSCOMPILING)
  set(share "${PROJECT_BINARY_DIR}/share")
  add_custom_command(TARGET hopmark POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${share}/man/man1"
            "${share}/bash-completion/completions" "${share}/zsh/site-functions"
    COMMAND hopmark manual >"${share}/man/man1/hopmark.1"
    COMMAND hopmark completion bash >"${share}/bash-completion/completions/hopmark"
    COMMAND hopmark completion zsh >"${share}/zsh/site-functions/_hopmark")
  install(DIRECTORY "${share}" DESTINATION .)
endif()

# What hopmark-add-worker builds from: the kernels' source, and the layers below them compiled.
set(kit lib/hopmark/worker-kit)
list(TRANSFORM layers_of_workers REPLACE "(.+)" "lib\\1.a" OUTPUT_VARIABLE archives)
configure_file(../cmake/WorkerKit.cmake.in worker-kit/CMakeLists.txt @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/worker-kit/CMakeLists.txt" ../cmake/Flags.cmake
              ../cmake/Libraries.cmake ../cmake/Profiler.cmake ../cmake/Workers.cmake
              ../cmake/in-place-of-compiler
        DESTINATION ${kit})
install(TARGETS ${layers_of_workers} DESTINATION ${kit})
install(DIRECTORY common worker DESTINATION ${kit} FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY worker/mpi worker/shmem worker/profiler DESTINATION ${kit}/worker)
install(PROGRAMS ../scripts/hopmark-add-worker DESTINATION bin)
