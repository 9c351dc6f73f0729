#pragma once

#include <mpi.h>

// Open MPI 5 has MPI 4's persistent collectives and partitioned transfers, but claims MPI 3.1.
#if MPI_VERSION >= 4 || (defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION >= 5)
#define HOPMARK_HAS_MPI_4 1
#define HOPMARK_IF_MPI_4(call) call
#else
#define HOPMARK_HAS_MPI_4 0
#define HOPMARK_IF_MPI_4(call) nullptr
#endif

#ifdef SMPI_H
#define HOPMARK_IS_SIMULATED 1
#else
#define HOPMARK_IS_SIMULATED 0
#endif
