#pragma once

#include <cstdint>
#include <functional>
#include <vector>

// Where a function of the message size jumps. Each size found is the first after its jump.
namespace hopmark {

using Sizes = std::vector<std::int64_t>;

// From `from` to `to`, ascending, with `per_doubling` sizes in each doubling.
Sizes sizes_between(std::int64_t from, std::int64_t to, int per_doubling);

// The sizes at which `holds` turns true; `from` too, if it holds there.
Sizes find_onsets(std::int64_t from, std::int64_t to,
                  const std::function<bool(std::int64_t)>& holds);

// The sizes that take `least_step` more or less time than one byte fewer. `time_of` may be noisy,
// and may drift: only times that it gave one after the other are compared.
Sizes find_steps(std::int64_t from, std::int64_t to, double least_step,
                 const std::function<double(std::int64_t)>& time_of);

}  // namespace hopmark
