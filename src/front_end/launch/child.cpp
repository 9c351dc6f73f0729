#include "launch/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <deque>
#include <set>
#include <system_error>
#include <utility>

#include "base/clock.hpp"
#include "launch/interrupt.hpp"
#include "launch/keeper.hpp"
#include "launch/process.hpp"

namespace hopmark {
namespace {

// Far more than any record; a library that never ends its line must not fill the memory.
constexpr std::size_t longest_output_line = 1 << 20;

// Of all children. A keeper must not hold another's open.
std::set<int> lifelines;

struct Pipe {
  int read_end;
  int write_end;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "pipe");
  return {ends[0], ends[1]};
}

void close_if_open(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

}  // namespace

Child::Child(const Words& command, const Variables& environment) {
  const Pipe output = make_pipe();
  const Pipe errors = make_pipe();
  const Pipe lifeline = make_pipe();
  lifelines.insert(lifeline.write_end);
  keeper_ = fork();
  if (keeper_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (keeper_ == 0) {
    // The keeper holds the pipes' read ends, so a launcher that outlives the front end can still
    // say its last words and clean up.
    for (const int each : lifelines) close(each);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output.write_end, STDOUT_FILENO);
    dup2(errors.write_end, STDERR_FILENO);
    keep(command, as_assignments(environment), lifeline.read_end);
  }
  for (const int end : {output.write_end, errors.write_end, lifeline.read_end}) close(end);
  streams_[0].descriptor = output.read_end;
  streams_[1].descriptor = errors.read_end;
  lifeline_ = lifeline.write_end;
}

Child::~Child() {
  stop();
  exit_status();
  for (Stream& stream : streams_) close_if_open(stream.descriptor);
}

bool Child::read(double seconds, const LineHandler& on_line) {
  if (streams_[0].descriptor < 0 && streams_[1].descriptor < 0) return false;
  std::array<pollfd, 2> watched{
      {{streams_[0].descriptor, POLLIN, 0}, {streams_[1].descriptor, POLLIN, 0}}};
  poll(watched.data(), watched.size(), static_cast<int>(1000 * seconds));
  for (std::size_t i = 0; i < watched.size(); ++i) {
    if (watched.at(i).revents != 0) read_from(streams_.at(i), on_line);
  }
  return streams_[0].descriptor >= 0 || streams_[1].descriptor >= 0;
}

void Child::await_output(const std::vector<const Child*>& children, double seconds) {
  std::vector<pollfd> watched;
  for (const Child* child : children) {
    for (const Stream& stream : child->streams_) watched.push_back({stream.descriptor, POLLIN, 0});
  }
  poll(watched.data(), watched.size(), static_cast<int>(1000 * seconds));
}

void Child::read_from(Stream& stream, const LineHandler& on_line) {
  static std::array<char, 1 << 16> buffer;
  const ssize_t count = ::read(stream.descriptor, buffer.data(), buffer.size());
  if (count < 0 && errno == EINTR) return;
  if (count > 0) stream.unfinished.append(buffer.data(), static_cast<std::size_t>(count));
  if (count <= 0) close_if_open(stream.descriptor);
  if (count <= 0 || stream.unfinished.size() > longest_output_line) stream.unfinished += '\n';

  std::size_t start = 0;
  for (std::size_t end = 0; (end = stream.unfinished.find('\n', start)) != std::string::npos;
       start = end + 1) {
    on_line(std::string_view(stream.unfinished).substr(start, end - start));
  }
  stream.unfinished.erase(0, start);
}

void Child::stop() {
  lifelines.erase(lifeline_);
  close_if_open(lifeline_);
}

int Child::exit_status() {
  if (!status_) {
    int status = 0;
    while (waitpid(keeper_, &status, 0) < 0 && errno == EINTR) {
    }
    status_ = shell_status(status);
  }
  return *status_;
}

std::vector<Reply> run_briefly(const std::vector<Words>& commands, const Variables& environment,
                               double seconds) {
  const double until = steady_seconds() + seconds;
  std::deque<Child> children;
  for (const Words& command : commands) children.emplace_back(command, environment);
  std::vector<Reply> replies(commands.size());
  for (bool any_runs = true; any_runs;) {
    const bool is_over = steady_seconds() > until || is_interrupted();
    any_runs = false;
    for (std::size_t index = 0; index < children.size(); ++index) {
      if (is_over) children[index].stop();
      const auto take = [&](std::string_view line) {
        if (!is_over && !line.empty()) replies[index].lines.emplace_back(line);
      };
      any_runs = children[index].read(any_runs ? 0 : 0.05, take) || any_runs;
    }
  }
  for (std::size_t index = 0; index < children.size(); ++index)
    replies[index].status = children[index].exit_status();
  return replies;
}

}  // namespace hopmark
