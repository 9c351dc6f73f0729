#pragma once

#include "base/text.hpp"

// The ways to name hosts. Each gives them in their order, without repeats, or throws UserError.
namespace hopmark {

// "a,b", or Slurm's "node[01-04,07],rack[1-2]n[1-8]".
Words parse_host_list(std::string_view list);

// A host or a list on each line, as Open MPI, MPICH, PBS and scontrol write them.
Words read_host_file(const std::string& path);

}  // namespace hopmark
