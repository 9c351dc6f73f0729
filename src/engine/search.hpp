#pragma once

#include "core/assignment.hpp"
#include "core/plan.hpp"
#include "engine/batches.hpp"
#include "engine/library.hpp"

namespace hopmark {

// Carries out the assignment's search and probes, on the plan's last case with other sizes. All
// ranks call it. Wrong data ends it, with a Search record that says so.
void run_search(Library& library, Station station, const Plan& plan, const Assignment& assignment,
                const RecordSink& sink);

}  // namespace hopmark
