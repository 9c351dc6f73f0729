#pragma once

#include "launch/supervisor.hpp"

namespace hopmark {

// A host that answers, but with which the library does not start.
struct HostStartFailure {
  std::string host;
  Words others;  // one where a link is at fault, and several where the host is
  LaunchOutcome outcome;
};

struct FailedStart {
  std::string why;  // for the user
  std::optional<HostStartFailure> host_failure{};
};

bool can_start(const Setup& setup);

// Of a launch that came to no measurement. It tries the hosts alone and in groups, since a launcher
// seldom says which of them is at fault.
FailedStart diagnose_start(const Setup& setup, const LaunchOutcome& outcome);

}  // namespace hopmark
