#pragma once

namespace hopmark {

// From now on Ctrl-C, SIGTERM and SIGHUP only ask the run to stop, and a file that grows past its
// limit gives an error instead of a signal.
void catch_interrupts();

// Asks the run to stop as those signals do.
void interrupt();
[[nodiscard]] bool is_interrupted();

// Ends the process by the signal that interrupted it, if one did, so that a calling script stops.
void pass_on_interrupt();

}  // namespace hopmark
