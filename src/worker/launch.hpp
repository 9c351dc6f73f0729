#pragma once

#include <functional>

#include "core/assignment.hpp"
#include "core/records.hpp"
#include "worker/worker.hpp"

namespace hopmark {

// Who hears of a launch. Only rank 0, or a scan's coordinator, has an audience.
struct Audience {
  RecordSink sink;
  std::function<void(const Plan&)> on_plan = [](const Plan&) {};
};

// Starts the library, measures the assignment's cases of `api`, and ends the library. The last
// record is an End or a Refusal.
void run_launch(const Assignment& assignment, const Api& api, const LibraryStarter& start_library,
                const Audience& audience);

}  // namespace hopmark
