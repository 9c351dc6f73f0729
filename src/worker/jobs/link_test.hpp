#pragma once

#include "engine/batches.hpp"
#include "engine/library.hpp"
#include "protocol/records.hpp"

namespace hopmark {

// One rank's part in measuring a link. The two ranks exchange nothing but the ping-pongs, so each
// knows only of the wrong data that it has received itself, and only the first has the figures.
record::Link test_link(Library& library, Team& pair, const RankContext& context, Memory& memory,
                       const std::string& kind, std::int64_t size, Pattern pattern);

}  // namespace hopmark
