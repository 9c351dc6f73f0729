#pragma once

#include <string>
#include <string_view>
#include "base/text.hpp"

namespace hopmark {

struct HostList {
  Words hosts;  // in their order, without repeats
  Words notes;  // on what the list held besides
};

// "a,b", "a:2,b:2", or Slurm's "node[01-04,07],rack[1-2]n[1-8]". Throws UserError.
HostList parse_host_list(std::string_view list);

// As Open MPI, MPICH, PBS, LSF, Grid Engine and scontrol write them. Throws UserError.
HostList read_host_file(const std::string& path);

}  // namespace hopmark
