#pragma once

#include "launch/setup.hpp"

namespace hopmark {

// SimGrid reads no variables, so hopmark turns SMPI_COLL_BCAST=NTSL into --cfg=smpi/bcast:NTSL.
constexpr std::string_view simgrid_prefix = "SMPI_COLL_";
Words simgrid_options(const Variables& variables);

// The command that starts `ranks` ranks of a worker, each of `hosts` with a block of them, or all
// on this host if there is none. Files that it names are kept in `setup`. Throws UserError.
Words own_launcher(Setup& setup, const Words& hosts, int ranks, const LaunchOptions& options,
                   bool oversubscribe);

}  // namespace hopmark
