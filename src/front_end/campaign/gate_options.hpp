#pragma once

#include "formats/gate.hpp"
#include "options/options.hpp"

namespace hopmark {

CLI::Option* add_unclear_option(CLI::App& app, Unclear& policy);
// It sets `threshold`, in the place of --threshold, which the command must have.
void add_tolerance_option(CLI::App& app, double& threshold, bool& is_plain);

}  // namespace hopmark
