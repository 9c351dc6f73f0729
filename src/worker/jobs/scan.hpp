#pragma once

#include "buffers/memories.hpp"
#include "engine/library.hpp"
#include "protocol/job.hpp"

namespace hopmark {

// One launch of a scan. All ranks call it, and only the coordinator's sink hears of it. No
// collective is used, so a broken link stops only the pair that is measuring it.
void run_scan(Library& library, Memories& memories, const Job& job, const ScanTask& task,
              const RecordSink& sink);

}  // namespace hopmark
