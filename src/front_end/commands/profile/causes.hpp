// Why a profile lacks some or all of an application's calls.
#pragma once

#include <string>
#include "commands/profile/gathering.hpp"
#include "commands/profile/rank_folder.hpp"

namespace hopmark {

// Empty if the profile is whole.
std::string why_incomplete(const Gathered& gathered, const ProfiledCommand& command);

// The message where no process has reported. `application` is the command as typed, if that is
// known.
std::string why_no_profile(const Gathered& gathered, const ProfiledCommand& command,
                           const Words& application);

}  // namespace hopmark
