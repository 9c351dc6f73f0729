#pragma once

#include <optional>
#include <vector>

#include "results/results.hpp"
#include "stats/median.hpp"

namespace hopmark {

struct Switch {
  std::int64_t size;  // the first of the new regime
  bool is_rendezvous;
  std::optional<double> before_s{};
  std::optional<double> after_s{};
  std::optional<Interval> ratio{};  // of the two
  std::optional<record::TuningVariable> tuning{};

  [[nodiscard]] std::string kind() const { return is_rendezvous ? "rendezvous" : "step"; }
};

// Between two switches the time is about latency + size / rate.
struct Segment {
  std::int64_t from;
  std::int64_t to;
  double latency_s;
  std::optional<double> bytes_per_s;  // none where the time does not measurably grow
  double worst_error;
};

struct Peak {
  std::int64_t size;
  double bytes_per_s;
  std::optional<std::int64_t>
      half_size;  // the least that reaches half of it, if a smaller fails to
};

struct Switches {
  std::vector<Switch> switches;
  std::vector<Segment> segments;
  std::optional<Peak> peak;
  std::size_t unconfirmed = 0;
};

// For the results of `hopmark switches`.
Switches find_switches(const Results& results);

}  // namespace hopmark
