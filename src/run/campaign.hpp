#pragma once

#include "run/journal.hpp"
#include "run/options.hpp"
#include "run/preparation.hpp"
#include "run/progress.hpp"

namespace hopmark {

// Launches the workers in rounds until the schedule is content or the user interrupts, and takes
// it all down in the journal. Throws UserError for a set-up that cannot measure.
void run_campaign(const RunOptions& options, const Preparation& prepared, Journal& journal,
                  Progress& progress);

}  // namespace hopmark
