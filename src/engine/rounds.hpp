#pragma once

#include "core/assignment.hpp"
#include "core/plan.hpp"
#include "core/records.hpp"
#include "engine/batches.hpp"
#include "engine/library.hpp"

namespace hopmark {

// Visits `cases` in shuffled rounds. All ranks call it; rank 0's sink gets the whole story. Each
// case is announced with a Working record before any rank starts it.
void run_rounds(Library& library, Station station, const Plan& plan, std::vector<CaseId> cases,
                const Assignment& assignment, const RecordSink& sink);

}  // namespace hopmark
