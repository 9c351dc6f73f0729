#pragma once

#include "core/assignment.hpp"
#include "engine/library.hpp"

namespace hopmark {

// One launch of a scan. All ranks call it, and only the coordinator's sink hears of it. No
// collective is used, so a broken link stops only the pair that is measuring it.
void run_scan(Library& library, const Assignment& assignment, const ScanOrder& order,
              const RecordSink& sink);

}  // namespace hopmark
