#pragma once

#include "catalog/catalog.hpp"
#include "engine/library.hpp"
#include "entry/osu/programs.hpp"

namespace hopmark::osu {

// An MPI worker's whole life when it is started under one of OSU's names. Throws UserError.
int run_drop_in(const Program& program, const Words& command, const LibraryStarter& start_library);

}  // namespace hopmark::osu
