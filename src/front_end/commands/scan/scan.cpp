#include "commands/scan/scan.hpp"

#include <fmt/format.h>

#include "base/units.hpp"
#include "campaign/preparation.hpp"
#include "commands/scan/launcher.hpp"
#include "commands/scan/network.hpp"

namespace hopmark {
namespace {

// Repeats the first pairings with fewer pairs at once, until they no longer slow each other.
// Returns 0 for as many as there are, and nothing if it is interrupted.
std::optional<std::size_t> choose_at_once(ScanLauncher& launcher, Agenda& agenda,
                                          Journal& journal) {
  constexpr std::size_t pilot_pairings = 4;
  constexpr int most_pilots = 4;
  std::size_t at_once = 0;
  agenda.pause_after(pilot_pairings);
  for (int pilot = 0; pilot < most_pilots; ++pilot) {
    ContentionTest contention;
    if (!launcher.work_off_agenda(at_once, "measuring links", &contention)) return std::nullopt;
    agenda.add(contention.controls(), true);
    if (!launcher.work_off_agenda(at_once, "measuring links alone", &contention))
      return std::nullopt;
    const std::optional<std::size_t> fewer = contention.fewer_at_once();
    if (!fewer) break;
    at_once = *fewer;
    agenda.restart();
  }
  agenda.pause_after(SIZE_MAX);
  if (at_once > 0) {
    journal.note(fmt::format(
        "pairs that run at the same time slow each other, so the scan goes on with --at-once {}",
        at_once));
  }
  return at_once;
}

void measure_links(ScanLauncher& launcher, Agenda& agenda, std::optional<std::size_t> at_once,
                   Journal& journal) {
  constexpr int most_second_looks = 12;
  if (!at_once) at_once = choose_at_once(launcher, agenda, journal);
  bool is_whole = at_once && launcher.work_off_agenda(*at_once, "measuring links");
  for (int look = 0; is_whole && look < most_second_looks; ++look) {
    const std::vector<HostPair> wanted = Network(*journal.results().scan()).wanted();
    if (wanted.empty()) break;
    agenda.add(wanted, true);
    is_whole = launcher.work_off_agenda(at_once.value(), "measuring suspects alone");
  }
  if (const ScanResults* scan = journal.results().scan()) {
    for (const auto& failure : launcher.failed_launches().unexplained(*scan)) journal.add(failure);
  }
  journal.end(is_whole ? counted(agenda.pairings(), "pairing is", "pairings are") + " done"
                       : "it was interrupted",
              is_whole);
}

}  // namespace

Execution scan_hosts(RunOptions options, ScanOptions scan, const Installation& installation) {
  // Bytes cost a simulation real time, and make it no more exact.
  constexpr std::int64_t simulated_size = 64 * kibi;
  options.launch.on_every_host = true;
  for (const std::string& setting : options.measure.request.settings)
    scan.memory = split(setting, '=').back();
  options.measure.request = {
      {"p2p.pingpong"}, {std::to_string(scan.size.value_or(mebi))}, {"peer=1"}};
  const Setup setup = prepare_run(options, installation).setups.front();
  scan.size = scan.size.value_or(setup.worker.is_simulated() ? simulated_size : mebi);
  return record_run(options, [&](Journal& journal, Progress& progress) {
    journal.add(setup.record);
    for (const std::string& note : setup.notes) journal.note(note);
    Agenda agenda(scan.sample.value_or(max_hosts));
    ScanLauncher launcher(options, scan, setup, agenda, journal, progress);
    measure_links(launcher, agenda, scan.at_once, journal);
  });
}

}  // namespace hopmark
