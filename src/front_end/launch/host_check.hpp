#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>
#include "launch/setup.hpp"

namespace hopmark {

// Holds the ranks of a launch against the hosts that its launcher was told. Under a scheduler,
// launchers may sort the hosts, split the ranks in their own way, or ignore the list.
class HostCheck {
 public:
  explicit HostCheck(const std::vector<HostShare>& shares);

  // Takes the ranks in their order. Throws UserError for one that is on another host.
  void take(const record::Rank& rank);

 private:
  [[nodiscard]] bool names_another(const std::string& reported, const std::string& asked) const;

  const std::vector<HostShare>& shares_;
  std::set<std::string> asked_;
  std::map<std::string, std::size_t> share_by_host_;  // by the name that a host gives itself
  std::size_t share_ = 0;
  int taken_ = 0;  // of that share's ranks
};

}  // namespace hopmark
