#pragma once

#include <mpi.h>

#include <cstdint>

#include "catalog/case.hpp"
#include "mpi/handles.hpp"

namespace hopmark::mpi {

// A payload as MPI's calls take it.
struct Elements {
  // Past 2 GiB it is one element of a derived type, which needs no large-count calls.
  static Elements bytes(std::int64_t size);
  static Elements ints(std::int64_t size);
  // By the axes `size`, `datatype`, `layout` and `stride`.
  static Elements laid_out(const Case& which);

  int count;
  MPI_Datatype type;
  Datatype derived{};
};

}  // namespace hopmark::mpi
