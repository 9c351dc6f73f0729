#pragma once

#include <map>
#include <ostream>
#include <string>

#include "results/results.hpp"

namespace hopmark {

// Gauges in Prometheus's text format. Each sample carries the run's own labels too.
class Metrics {
 public:
  using Labels = std::map<std::string, std::string>;

  // Starts with when the run began, and whether it is complete.
  explicit Metrics(const Results& results);

  void add(const std::string& name, const std::string& help, const Labels& labels, double value);
  void print(std::ostream& out) const;

 private:
  Labels common_;
  std::map<std::string, std::string> families_;
};

}  // namespace hopmark
