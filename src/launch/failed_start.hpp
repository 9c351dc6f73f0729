#pragma once

#include "launch/supervisor.hpp"

namespace hopmark {

// For the user, of a launch that came to no measurement. It tries the hosts one by one, since a
// launcher seldom says which of them is at fault.
std::string why_not_started(const Setup& setup, const LaunchOutcome& outcome);

}  // namespace hopmark
