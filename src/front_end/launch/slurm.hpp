#pragma once

#include "base/environment.hpp"
#include "launch/installation.hpp"

namespace hopmark::slurm {

[[nodiscard]] bool is_in_allocation();
// Empty outside an allocation.
Words allocated_hosts();

// Gives an srun that would start the ranks without any PMI the one that the library speaks.
// Returns the option that it added, if any.
std::string choose_pmi(Words& launcher, Dialect dialect);

// Past its time limit a job gets no further step, up to half a minute before it gets a signal.
[[nodiscard]] bool says_job_is_over(std::string_view line);

// Sets what every srun needs, also one that a library's launcher starts.
void prepare_steps(Variables& environment);

}  // namespace hopmark::slurm
