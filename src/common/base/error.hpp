#pragma once

#include <stdexcept>

namespace hopmark {

enum ExitStatus : int {
  exit_ok = 0,
  exit_finding = 1,
  exit_cannot_measure = 2,
  exit_unclear = 3,  // nothing is shown to be wrong, but a gate cannot be cleared
};

// Bad usage, bad input or a set-up that cannot measure. The message names cause and remedy.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hopmark
