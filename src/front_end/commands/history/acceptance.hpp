#pragma once

#include "commands/history/events.hpp"

namespace hopmark::history {

// In a folder, this file lists the runs up to which all is known.
constexpr auto accepted_file = "accepted";

// Marks the runs and the damaged files that `names`, or the files in `paths`, accept. Throws
// UserError for one of `names` that is no run.
void accept(const Words& paths, const Words& names, Archive& archive);

bool is_accepted(const Event& event, const Change& change, double threshold);

}  // namespace hopmark::history
