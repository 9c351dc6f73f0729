#include "launch/keeper.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

#include "base/clock.hpp"
#include "launch/process.hpp"

namespace hopmark {
namespace {

// SIGTERM lets a launcher end its remote ranks and remove its shared memory.
constexpr double grace_s = 3;
constexpr int status_not_started = 127;

[[noreturn]] void become(const Words& command, const Words& environment) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execvpe(command.front().c_str(), pointers_to(command).data(), pointers_to(environment).data());
  std::perror(command.front().c_str());
  _exit(status_not_started);
}

// Orphans become this process's children, so doing this again and again reaches all descendants.
void kill_children() {
  std::error_code gone;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", gone)) {
    std::string stat;
    std::getline(std::ifstream(entry.path() / "stat"), stat, '\0');
    pid_t process = 0;
    pid_t parent = 0;
    char state = 0;
    std::istringstream(stat) >> process;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    if (process > 0 && parent == getpid()) kill(process, SIGKILL);
  }
}

// Returns whether any child is left.
bool reap(pid_t launcher, std::optional<int>& launcher_status) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
    if (ended != launcher) continue;
    launcher_status = shell_status(status);
  }
  return ended == 0;
}

}  // namespace

void keep(const Words& command, const Words& environment, int lifeline) {
  // Out of reach of the terminal's Ctrl-C: two signals make Open MPI's launcher skip its clean-up.
  setsid();
  prctl(PR_SET_NAME, "hopmark-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t awaited;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  const int signals = signalfd(-1, &awaited, SFD_CLOEXEC | SFD_NONBLOCK);

  const pid_t launcher = fork();
  if (launcher == 0) become(command, environment);
  if (launcher < 0) _exit(status_not_started);

  std::optional<int> status;
  std::optional<double> kill_at;
  while (reap(launcher, status)) {
    const bool is_ending = status || kill_at;
    if (status || (kill_at && steady_seconds() > *kill_at)) kill_children();
    std::array<pollfd, 2> watched{{{signals, POLLIN, 0}, {is_ending ? -1 : lifeline, POLLIN, 0}}};
    poll(watched.data(), watched.size(), is_ending ? 20 : -1);
    for (signalfd_siginfo seen{}; read(signals, &seen, sizeof seen) > 0;) {
    }
    if (watched[1].revents != 0) {
      kill(launcher, SIGTERM);
      kill_at = steady_seconds() + grace_s;
    }
  }
  _exit(status.value_or(status_not_started));
}

}  // namespace hopmark
