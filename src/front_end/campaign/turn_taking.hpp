#pragma once

#include <cstddef>
#include <string>

#include "campaign/journal.hpp"
#include "campaign/options.hpp"
#include "campaign/preparation.hpp"

namespace hopmark {

// Decides whether variants stay alive together and take turns, or are launched one after the other.
class TurnTaking {
 public:
  TurnTaking(const RunOptions& options, const Preparation& prepared, Journal& journal);

  // How many launches may be alive at once; 1 where they do not take turns.
  std::size_t most_alive();
  // For the rest of the run. Throws UserError if the user has asked for turns.
  void give_up(const std::string& reason);

 private:
  const RunOptions& options_;
  Journal& journal_;
  std::size_t fitting_;
  bool is_off_;
};

}  // namespace hopmark
