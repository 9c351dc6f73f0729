#pragma once

#include "campaign/options.hpp"
#include "launch/installation.hpp"

namespace hopmark {

// The variable that moves the rendezvous switch at `size`, among those whose names suggest it. A
// name alone proves nothing, so each is put to the test in fresh launches.
std::optional<record::TuningVariable> find_tuning_variable(std::int64_t size, const Worker& worker,
                                                           const RunOptions& options,
                                                           const Installation& installation);

}  // namespace hopmark
