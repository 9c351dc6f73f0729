#pragma once

#include "campaign/journal.hpp"
#include "campaign/options.hpp"
#include "campaign/preparation.hpp"
#include "campaign/progress.hpp"
#include "campaign/schedule.hpp"

namespace hopmark {

// Launches the workers in rounds until the schedule says stop or the user interrupts, and takes
// it all down in the journal. Throws UserError for a set-up that cannot measure.
void run_campaign(const RunOptions& options, const Preparation& prepared, Schedule& schedule,
                  Journal& journal, Progress& progress);

}  // namespace hopmark
