#include "launch/failed_start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "launch/child.hpp"
#include "launch/interrupt.hpp"
#include "launch/launchers.hpp"
#include "store/redactor.hpp"

namespace hopmark {
namespace {

using Kind = LaunchOutcome::Kind;

constexpr std::size_t hosts_at_once = 32;
constexpr std::size_t most_named = 20;
constexpr double trial_patience_s = 8;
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
             : fmt::format("the host {} does not answer{}. Fix it, or leave it out.", host, said);
}

struct Troubles {
  Words texts;
  std::size_t hosts_tried = 0;
};

Troubles try_each_host(Setup setup) {
  Troubles troubles;
  std::size_t& tried = troubles.hosts_tried;
  while (tried < setup.hosts.size() && troubles.texts.size() < most_named && !is_interrupted()) {
    std::vector<Words> commands;
    for (std::size_t index = tried; index < std::min(tried + hosts_at_once, setup.hosts.size());
         ++index) {
      Words& command =
          commands.emplace_back(own_launcher(setup, {setup.hosts[index]}, 1, {}, false));
      append(command,
             {"sh", "-c", "echo " + reached_mark + R"(; exec "$@" --help >/dev/null)", "sh"});
      append(command, setup.worker_command);
    }
    for (const Reply& reply : run_briefly(commands, setup.environment, trial_patience_s)) {
      const std::string trouble = trouble_of(setup.hosts[tried++], reply, setup.worker.program);
      if (!trouble.empty() && !is_interrupted()) troubles.texts.push_back(trouble);
    }
  }
  return troubles;
}

// A scan of no pairings, in which each rank only greets the first.
LaunchOutcome start_on(Setup setup, const Words& hosts) {
  setup.launcher = own_launcher(setup, hosts, static_cast<int>(hosts.size()), {}, false);
  const double allowed_s = trial_patience_s + 0.02 * static_cast<double>(hosts.size());
  const Job empty_scan{.task = ScanTask{}, .oversubscribe = true};
  return supervise(setup, empty_scan, {allowed_s, [&](CaseId) { return allowed_s; }, HUGE_VAL},
                   [](const Record&) {});
}

// The two hosts to suspect, if it is two that keep all from starting.
Words bisect_hosts(const Setup& setup) {
  Words left = setup.hosts;
  Words found;
  while (found.size() < 2 && !left.empty()) {
    std::ptrdiff_t good = 0;
    for (std::ptrdiff_t bad = std::ssize(left); bad - good > 1;) {
      const std::ptrdiff_t middle = (good + bad) / 2;
      Words hosts(left.begin(), left.begin() + middle);
      append(hosts, found);
      (hosts.size() > 1 && start_on(setup, hosts).has_failed() ? bad : good) = middle;
    }
    found.push_back(*(left.begin() + good));
    left.erase(left.begin() + good, left.end());
  }
  return found;
}

std::optional<HostStartFailure> find_host_failure(const Setup& setup) {
  constexpr std::size_t most_witnesses = 2;
  const Words pair = bisect_hosts(setup);
  const LaunchOutcome outcome =
      pair.size() == 2 ? start_on(setup, pair) : LaunchOutcome{Kind::stopped, {}, {}, {}};
  if (!outcome.has_failed()) return std::nullopt;

  Words witnesses = setup.hosts;
  std::erase_if(witnesses,
                [&](const std::string& host) { return host == pair[0] || host == pair[1]; });
  witnesses.resize(std::min(witnesses.size(), most_witnesses));
  std::vector<HostStartFailure> sides{{pair[0], {pair[1]}, outcome}, {pair[1], {pair[0]}, outcome}};
  for (HostStartFailure& side : sides) {
    std::ranges::copy_if(witnesses, std::back_inserter(side.others),
                         [&](const std::string& witness) {
                           return start_on(setup, {witness, side.host}).has_failed();
                         });
  }
  // Where no two hosts start together, it is not one of them that is at fault.
  if (witnesses.empty() || std::min(sides[0].others.size(), sides[1].others.size()) > 1)
    return std::nullopt;
  return sides[sides[1].others.size() > 1 ? 1 : 0];
}

}  // namespace

bool can_start(const Setup& setup) {
  const Job nothing{.task = MeasureTask{}, .oversubscribe = true};
  const double allowed_s = start_timeout_s(nothing);
  return !supervise(setup, nothing, {allowed_s, [&](CaseId) { return allowed_s; }, HUGE_VAL},
                    [](const Record&) {})
              .has_failed();
}

FailedStart diagnose_start(const Setup& setup, const LaunchOutcome& outcome) {
  Redactor redactor = setup.redactor;
  Record shown = setup.record;
  redactor.redact(shown);
  const Troubles troubles = setup.worker.is_simulated() ? Troubles() : try_each_host(setup);
  Words texts = troubles.texts;
  if (!texts.empty() && texts.size() < troubles.hosts_tried) {
    const std::size_t untried = setup.hosts.size() - troubles.hosts_tried;
    if (untried > 0)
      texts.push_back(counted(untried, "further host was", "further hosts were") + " not tried.");
    return {redactor.scrubbed(join(texts, "\n"))};
  }
  if (texts.empty() && troubles.hosts_tried > 2 && setup.worker.api.has_messages) {
    if (const auto found = find_host_failure(setup)) {
      return {
          fmt::format("{} does not start on {} together with {}, though each host answers alone. "
                      "Check that network, or leave {} out.",
                      setup.worker.library, found->host, join(found->others, " or "), found->host),
          found};
    }
  }
  // Where every host fails alike, one of them tells it all.
  return {redactor.scrubbed(fmt::format(
      "'{}' could not run the worker. Check that it can start programs of {} here: {}{}",
      join_command(std::get<record::Setup>(shown).launcher), setup.record.library,
      outcome.detail.empty() ? "its records did not arrive" : outcome.detail,
      texts.empty() ? ""
                    : "\nEach host that was tried alone failed too. For one, " + texts.front()))};
}

}  // namespace hopmark
