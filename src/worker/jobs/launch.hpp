#pragma once

#include <functional>

#include "catalog/catalog.hpp"
#include "engine/library.hpp"
#include "protocol/job.hpp"
#include "protocol/records.hpp"

namespace hopmark {

// Who hears of a launch. Only rank 0, or a scan's coordinator, has a listener.
struct Listener {
  RecordSink sink;
  std::function<void(const Plan&)> on_plan = [](const Plan&) {};
};

// Starts the library, measures the job's cases of `api`, and ends the library. The last
// record is an End or a Refusal.
void run_launch(const Job& job, const Api& api, const LibraryStarter& start_library,
                const Listener& listener);

}  // namespace hopmark
