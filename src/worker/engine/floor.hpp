#pragma once

#include <cstdint>
#include <optional>

#include "base/clock.hpp"
#include "ranks/team.hpp"

// What the hardware allows two ranks on one host, measured without the library.
namespace hopmark {

// A page that rank 0 shares with the other ranks of its host.
class SharedLines {
 public:
  // All ranks call it. Those on other hosts, or without shared memory, get no page.
  explicit SharedLines(Team& world);
  SharedLines(const SharedLines&) = delete;
  SharedLines& operator=(const SharedLines&) = delete;
  ~SharedLines();

  // The time that a cache line takes from one of the team's first two ranks to the other, on all
  // of its ranks; nothing unless both have the page.
  std::optional<double> one_way_s(Team& team, const Clock& clock) const;

 private:
  std::uint64_t* words_ = nullptr;
};

// Of a mebibyte, within one core.
double memcpy_bytes_per_s(const Clock& clock);

}  // namespace hopmark
