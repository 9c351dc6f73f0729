#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include "protocol/records.hpp"

namespace hopmark {

// How far apart two ranks are, nearest first. `same_host` is all that is known of unbound ranks.
enum class Distance { same_core, same_cache, same_socket, same_host, other_socket, other_host };

// "same cache"
std::string to_string(Distance distance);

Distance distance_between(const record::Rank& a, const record::Rank& b);

// The lowest rank at each distance from rank 0, in ascending order.
std::vector<std::int64_t> one_peer_at_each_distance(const std::vector<record::Rank>& ranks);

}  // namespace hopmark
