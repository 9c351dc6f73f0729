#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "base/environment.hpp"

namespace hopmark {

// A command that runs with all its descendants for no longer than this object, or this process.
class Child {
 public:
  using LineHandler = std::function<void(std::string_view)>;

  Child(const Words& command, const Variables& environment);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Waits up to `seconds` for output, and hands over its whole lines, from both standard output
  // and standard error. Returns false once all the processes have gone.
  bool read(double seconds, const LineHandler& on_line);
  // Waits up to `seconds` until one of them has output.
  static void await_output(const std::vector<const Child*>& children, double seconds);
  // Asks the processes to end; a few seconds later they are killed.
  void stop();
  // Waits until all have gone. 128 plus the signal for a command that was killed.
  int exit_status();

 private:
  struct Stream {
    int descriptor = -1;
    std::string unfinished;
  };

  static void read_from(Stream& stream, const LineHandler& on_line);

  std::array<Stream, 2> streams_;
  int lifeline_ = -1;
  pid_t keeper_ = -1;
  std::optional<int> status_;
};

struct Reply {
  int status = 0;
  Words lines;
};

// Runs the commands at once, and ends those that are left after `seconds`.
std::vector<Reply> run_briefly(const std::vector<Words>& commands, const Variables& environment,
                               double seconds);

}  // namespace hopmark
