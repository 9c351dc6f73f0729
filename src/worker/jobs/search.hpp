#pragma once

#include "buffers/memories.hpp"
#include "catalog/plan.hpp"
#include "engine/batches.hpp"
#include "engine/library.hpp"
#include "protocol/job.hpp"

namespace hopmark {

// Carries out a search, or the probes of a measurement, on the plan's last case with other sizes.
// All ranks call it. Wrong data ends it, with a Search record that says so.
void run_search(Library& library, Memories& memories, RankContext context, const Plan& plan,
                const Job& job, const RecordSink& sink);

}  // namespace hopmark
