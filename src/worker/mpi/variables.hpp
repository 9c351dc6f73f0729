#pragma once

namespace hopmark::mpi {

// Prints a line of JSON for each variable that MPI_T lists: its name, its value where that is a
// number, and its enumeration. Returns the exit status.
int print_tuning_variables();

}  // namespace hopmark::mpi
