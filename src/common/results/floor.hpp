#pragma once

#include <optional>
#include <vector>

#include "results/results.hpp"
#include "stats/clusters.hpp"

namespace hopmark {

// What the hardware did beside a run. A machine may place two ranks nearer or farther apart than
// their CPU numbers tell; a cache line's time between them shows these states.
class Floor {
 public:
  explicit Floor(const Results& results);

  struct InState {
    std::size_t launches = 0;
    std::optional<double> time_s;
  };

  [[nodiscard]] const Clusters& states() const { return states_; }
  [[nodiscard]] std::optional<double> memcpy_bytes_per_s() const { return memcpy_bytes_per_s_; }

  // A cache line's way and one memcpy of the message; nothing unless the case is a ping-pong
  // within a host. In GPU memory, one plain copy between its two kinds of memory.
  [[nodiscard]] std::optional<double> time_s(const Case& which,
                                             const Measurements& measurements) const;
  // A case's median in each state; empty unless the run had several.
  [[nodiscard]] std::vector<InState> by_state(const Measurements& measurements) const;

 private:
  Clusters states_;
  std::optional<double> memcpy_bytes_per_s_;
};

}  // namespace hopmark
