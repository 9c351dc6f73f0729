#pragma once

#include <map>

#include "protocol/scan_task.hpp"

namespace hopmark {

// Whether pairs that are measured at once slow each other, as they do behind a thin uplink. Their
// figures would then be the contention's, and would hide a link that is slow.
class ContentionTest {
 public:
  void add(const record::Link& link);
  void note_turn(std::size_t pairs) { at_once_ = std::max(at_once_, pairs); }

  // A fair sample of the links so far, to be measured alone.
  [[nodiscard]] std::vector<HostPair> controls() const;
  // After that: how many pairs to try at once instead; none if they do not slow each other.
  [[nodiscard]] std::optional<std::size_t> fewer_at_once() const;

 private:
  std::map<HostPair, double> together_;  // bytes a second
  std::vector<double> slowdowns_;
  std::size_t at_once_ = 0;
};

}  // namespace hopmark
