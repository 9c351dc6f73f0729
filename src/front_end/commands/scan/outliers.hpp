#pragma once

#include "commands/scan/network.hpp"

namespace hopmark {

// The hosts, and then the links between the other hosts, that are `factor` times as slow as any
// tier of switches explains.
std::vector<Suspect> find_outliers(const std::vector<LinkTime>& links, std::size_t hosts,
                                   double factor, bool is_sample);

}  // namespace hopmark
