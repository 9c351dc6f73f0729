#include "entry/watchdog.hpp"

#include <sys/time.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>

#include "ranks/phase.hpp"

namespace hopmark::watchdog {
namespace {

struct Orders {
  std::string words;
  bool names_phase = false;
  std::optional<int> status;
} orders;

void bark(int /*signal*/) {
  const auto piece = [](const char* text) {
    return iovec{const_cast<char*>(text), std::strlen(text)};
  };
  const std::array line{piece(orders.words.c_str()), piece(orders.names_phase ? phase.load() : ""),
                        piece("\n")};
  [[maybe_unused]] const ssize_t written = writev(STDERR_FILENO, line.data(), line.size());
  if (orders.status) _exit(*orders.status);
}

void set_alarm(double seconds) {
  const long long microseconds = std::llround(1e6 * std::min(seconds, 1e9));
  const itimerval once{{}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &once, nullptr);
}

void give(Orders next, double seconds) {
  stand_down();
  orders = std::move(next);
  std::signal(SIGALRM, bark);
  set_alarm(seconds);
}

}  // namespace

void report_phase_after(double seconds, const std::string& words, std::optional<int> status) {
  give({words + " while ", true, status}, seconds);
}

void end_after(double seconds, const std::string& words, int status) {
  give({words, false, status}, seconds);
}

void stand_down() { set_alarm(0); }

}  // namespace hopmark::watchdog
