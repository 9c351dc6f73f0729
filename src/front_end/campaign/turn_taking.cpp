#include "campaign/turn_taking.hpp"
#include "base/error.hpp"

namespace hopmark {

// A simulation has no noise to cancel, and a soak times nothing.
TurnTaking::TurnTaking(const RunOptions& options, const Preparation& prepared, Journal& journal)
    : options_(options),
      journal_(journal),
      fitting_(prepared.launches_that_fit),
      is_off_(options.takes_turns == false || options.measure.verify_every ||
              std::ranges::any_of(prepared.setups,
                                  [](const Setup& setup) { return setup.worker.is_simulated(); })) {
}

std::size_t TurnTaking::most_alive() {
  if (!is_off_ && fitting_ < 2) give_up("this node has too little memory for two of them");
  return is_off_ ? 1 : fitting_;
}

void TurnTaking::give_up(const std::string& reason) {
  if (options_.takes_turns == true) {
    throw UserError("the variants cannot take turns: " + reason +
                    ". Leave out --schedule turns, and they are launched one after the other.");
  }
  is_off_ = true;
  journal_.add(record::NoTurns{reason});
  journal_.note("the variants cannot take turns: " + reason +
                ". They are launched one after the other instead, which gives wider intervals");
}

}  // namespace hopmark
