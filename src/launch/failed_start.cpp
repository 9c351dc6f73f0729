#include "launch/failed_start.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "launch/child.hpp"
#include "launch/interrupt.hpp"
#include "launch/launchers.hpp"
#include "launch/redactor.hpp"

namespace hopmark {
namespace {

constexpr std::size_t hosts_at_once = 32;
constexpr std::size_t most_named = 20;
constexpr double patience_s = 8;
const std::string reached_mark = "hopmark has reached this host";

// Empty if the worker starts there.
std::string trouble_of(const std::string& host, const Reply& reply, const std::string& worker) {
  Words lines = reply.lines;
  const bool is_reached = std::erase(lines, reached_mark) > 0;
  if (is_reached && reply.status == 0) return "";
  const auto telling = std::ranges::find_if(lines, [&](const std::string& line) {
    return line.find(is_reached ? worker : host) != std::string::npos;
  });
  const std::string said = telling == lines.end() ? "" : " (" + *telling + ")";
  return is_reached
             ? fmt::format(
                   "the worker is missing on {}, or cannot start there{}. Install hopmark and its "
                   "library at the same paths on every host.",
                   host, said)
             : fmt::format("the host {} does not answer{}. Mend it, or leave it out.", host, said);
}

Words troubles_of_hosts(Setup setup) {
  Words troubles;
  for (std::size_t first = 0;
       first < setup.hosts.size() && troubles.size() < most_named && !is_interrupted();
       first += hosts_at_once) {
    std::vector<Words> commands;
    for (std::size_t index = first; index < std::min(first + hosts_at_once, setup.hosts.size());
         ++index) {
      Words& command =
          commands.emplace_back(own_launcher(setup, {setup.hosts[index]}, 1, {}, false));
      command.insert(command.end(),
                     {"sh", "-c", "echo " + reached_mark + R"(; exec "$0" --help >/dev/null)",
                      setup.worker.program});
    }
    for (std::size_t index = first;
         const Reply& reply : run_briefly(commands, setup.environment, patience_s)) {
      const std::string trouble = trouble_of(setup.hosts[index++], reply, setup.worker.program);
      if (!trouble.empty() && !is_interrupted()) troubles.push_back(trouble);
    }
  }
  return troubles;
}

}  // namespace

std::string why_not_started(const Setup& setup, const LaunchOutcome& outcome) {
  Redactor redactor(setup.environment);
  Record shown = setup.record;
  redactor.redact(shown);
  const Words troubles = setup.worker.is_simulated() ? Words() : troubles_of_hosts(setup);
  if (!troubles.empty() && troubles.size() < setup.hosts.size())
    return redactor.scrubbed(join(troubles, "\n"));
  return redactor.scrubbed(fmt::format(
      "'{}' could not run the worker. Check that it can start programs of {} here: {}{}",
      join_command(std::get<record::Setup>(shown).launcher), setup.record.library,
      outcome.detail.empty() ? "its records did not arrive" : outcome.detail,
      troubles.empty() ? "" : "\nTried alone, " + join(troubles, "\nTried alone, ")));
}

}  // namespace hopmark
