#include "launch/interrupt.hpp"

#include <csignal>
#include <initializer_list>

namespace hopmark {
namespace {

volatile std::sig_atomic_t interruption = 0;
bool is_asked_to_stop = false;

void note_interruption(int signal) { interruption = signal; }

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_interruption);
  // Under nohup, a hangup must stay harmless.
  if (std::signal(SIGHUP, note_interruption) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A parent that ignores it would make the launchers' exit statuses vanish.
  std::signal(SIGCHLD, SIG_DFL);
}

void interrupt() { is_asked_to_stop = true; }

bool is_interrupted() { return interruption != 0 || is_asked_to_stop; }

void pass_on_interrupt() {
  if (interruption == 0) return;
  std::signal(interruption, SIG_DFL);
  std::raise(interruption);
}

}  // namespace hopmark
