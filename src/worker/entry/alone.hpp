#pragma once

#include "catalog/catalog.hpp"
#include "engine/library.hpp"
#include "protocol/job.hpp"
#include "results/results.hpp"

namespace hopmark {

// What rank 0 of a worker on its own makes of the results.
struct Presenter {
  std::function<void(const record::Visit&)> on_visit = [](const auto&) {};
  // Before each case, and now and then within one.
  std::function<void(const Results&, std::size_t case_id)> on_progress = [](const auto&, auto) {};
  std::function<void(const Results&)> on_end;
};

// One launch with no front end. A hang ends all of it. Returns the exit status.
int run_alone(const Words& command, const Job& job, const Api& api,
              const LibraryStarter& start_library, const Presenter& presenter);

}  // namespace hopmark
