#pragma once

#include "launch/installation.hpp"
#include "run/options.hpp"

namespace hopmark {

// The variable that moves the rendezvous switch at `size`, among those whose names suggest it. A
// name alone proves nothing, so each is put to the test in fresh launches.
std::optional<record::Lever> find_lever(std::int64_t size, const Worker& worker,
                                        const RunOptions& options,
                                        const Installation& installation);

}  // namespace hopmark
