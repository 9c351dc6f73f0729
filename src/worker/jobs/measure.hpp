#pragma once

#include "buffers/memories.hpp"
#include "catalog/plan.hpp"
#include "engine/batches.hpp"
#include "engine/library.hpp"
#include "jobs/turns.hpp"
#include "protocol/job.hpp"
#include "protocol/records.hpp"

namespace hopmark {

// Visits `cases` in shuffled passes. All ranks call it; rank 0's sink gets the whole story. Each
// case is announced with a Working record before any rank starts it.
void measure_cases(Library& library, Memories& memories, const RankContext& context,
                   const Plan& plan, const std::vector<CaseId>& cases, const Job& job, Turns& turns,
                   const RecordSink& sink);

}  // namespace hopmark
