#pragma once

#include <filesystem>
#include <string>
#include "launch/installation.hpp"

namespace hopmark {

// The worker whose launcher starts the command, or else that of the default library.
const Worker& worker_for(const Words& command, const std::string& library,
                         const Installation& installation);

// Runs the command on this process's own terminal, with the worker's profiler preloaded, whose
// files go to `folder`. Returns its exit status, as a shell gives it. Throws UserError.
int run_profiled(Words command, const Worker& worker, const std::filesystem::path& folder);

}  // namespace hopmark
