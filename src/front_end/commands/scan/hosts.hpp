#pragma once

#include "launch/failed_start.hpp"

namespace hopmark {

// The hosts of a scan, numbered as its records number them: first those that have a rank, and then
// those that were left out because the library does not start with them.
class ScanHosts {
 public:
  void take_ranks(const std::vector<record::Rank>& ranks) { endpoints_ = endpoints_of(ranks); }
  // Returns the setup for the other hosts.
  Setup leave_out(HostStartFailure failure, const Setup& setup, LaunchOptions launch,
                  bool oversubscribe);

  [[nodiscard]] Words names() const;
  [[nodiscard]] std::size_t present() const { return endpoints_.size(); }
  [[nodiscard]] std::size_t number_of_rank(int rank) const;
  // The links over which the library did not start.
  [[nodiscard]] std::vector<record::Link> failed_links(const Setup& setup) const;

 private:
  std::vector<Endpoint> endpoints_;
  std::vector<HostStartFailure> absent_;
};

}  // namespace hopmark
