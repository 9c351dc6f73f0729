#pragma once

#include "base/environment.hpp"
#include "launch/installation.hpp"

namespace hopmark {

// A loaded module of another MPI library would make a worker and its launcher load that library's
// files. This takes what points to other libraries out of `environment`, and returns it in words.
Words hide_other_libraries(const Worker& worker, Variables& environment);

}  // namespace hopmark
