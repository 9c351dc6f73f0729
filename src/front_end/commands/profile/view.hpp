#pragma once

#include <string>
#include <vector>
#include "output/terminal.hpp"
#include "results/results.hpp"

namespace hopmark {

// "lmp ran for 2.1 s on 64 ranks, and spent 31% of that in MPI."
std::string overview_of(const ProfileResults& profile);

// The costliest first.
std::vector<record::Calls> calls_by_time(const ProfileResults& profile);
std::int64_t mean_size(const record::Calls& calls);

// With a header, and at most `most` further rows.
std::vector<Words> call_table(const ProfileResults& profile, std::size_t most);
std::vector<Words> traffic_table(const ProfileResults& profile, std::size_t most);

void print_profile(const Terminal& terminal, Format format, const Results& results);

}  // namespace hopmark
