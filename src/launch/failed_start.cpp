#include "launch/failed_start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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
                     {"sh", "-c", "echo " + reached_mark + R"(; exec "$1" --help >/dev/null)", "sh",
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

bool starts_on(Setup setup, const Words& hosts) {
  setup.command = own_launcher(setup, hosts, static_cast<int>(hosts.size()), {}, false);
  append(setup.command, {"env", setup.worker.program});
  const double allowed_s = patience_s + 0.02 * static_cast<double>(hosts.size());
  const Assignment roll_call{.selections = {}, .oversubscribe = true, .scan = ScanOrder{}};
  return supervise(setup, roll_call, {allowed_s, [&](CaseId) { return allowed_s; }, HUGE_VAL},
                   [](const Record&) {})
             .kind != LaunchOutcome::Kind::hung;
}

// Some libraries connect all ranks as they start, so that one broken link stops them all.
std::string broken_link(const Setup& setup) {
  Words left = setup.hosts;
  Words found;
  while (found.size() < 2 && !left.empty()) {
    const auto starts_with_first = [&](std::ptrdiff_t count) {
      Words hosts = found;
      hosts.insert(hosts.end(), left.begin(), left.begin() + count);
      return hosts.size() < 2 || starts_on(setup, hosts);
    };
    std::ptrdiff_t good = 0;
    for (std::ptrdiff_t bad = std::ssize(left); bad - good > 1;) {
      const std::ptrdiff_t middle = (good + bad) / 2;
      (starts_with_first(middle) ? good : bad) = middle;
    }
    found.push_back(*(left.begin() + good));
    left.erase(left.begin() + good, left.end());
  }
  if (found.size() < 2 || starts_on(setup, found)) return "";
  return fmt::format(
      "{} hangs as it starts on {} and {} together, though each answers alone. Check the link "
      "between them, or leave one out.",
      setup.worker.library, found[1], found[0]);
}

}  // namespace

std::string why_not_started(const Setup& setup, const LaunchOutcome& outcome) {
  Redactor redactor(setup.environment);
  Record shown = setup.record;
  redactor.redact(shown);
  const Words troubles = setup.worker.is_simulated() ? Words() : troubles_of_hosts(setup);
  if (!troubles.empty() && troubles.size() < setup.hosts.size())
    return redactor.scrubbed(join(troubles, "\n"));
  if (troubles.empty() && setup.hosts.size() > 1 && outcome.kind == LaunchOutcome::Kind::hung &&
      setup.worker.api == Api::mpi && !setup.worker.is_simulated()) {
    if (std::string link = broken_link(setup); !link.empty()) return link;
  }
  return redactor.scrubbed(fmt::format(
      "'{}' could not run the worker. Check that it can start programs of {} here: {}{}",
      join_command(std::get<record::Setup>(shown).launcher), setup.record.library,
      outcome.detail.empty() ? "its records did not arrive" : outcome.detail,
      troubles.empty() ? "" : "\nTried alone, " + join(troubles, "\nTried alone, ")));
}

}  // namespace hopmark
