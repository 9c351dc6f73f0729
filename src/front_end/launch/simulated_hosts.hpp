#pragma once

#include <string>

#include "launch/setup.hpp"

namespace hopmark {

// The hosts of a SimGrid platform, with n2 before n10. Empty if SimGrid cannot read it.
Words hosts_of_platform(const Setup& setup, const std::string& platform);

}  // namespace hopmark
