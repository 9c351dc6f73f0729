// The headers whose functions the profiler wraps. cmake/Profiler.cmake reads them through this one.
#pragma once

#include <mpi.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif
