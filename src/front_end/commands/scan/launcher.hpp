#pragma once

#include "campaign/journal.hpp"
#include "commands/scan/agenda.hpp"
#include "commands/scan/contention.hpp"
#include "commands/scan/failed_launches.hpp"
#include "commands/scan/hosts.hpp"
#include "commands/scan/options.hpp"

namespace hopmark {

// Measures what is on a scan's agenda, and launches again after each hang or crash.
class ScanLauncher {
 public:
  ScanLauncher(const RunOptions& options, const ScanOptions& scan, Setup setup, Agenda& agenda,
               Journal& journal, Progress& progress)
      : options_(options),
        scan_(scan),
        setup_(std::move(setup)),
        agenda_(agenda),
        journal_(journal),
        progress_(progress) {}

  // Returns false if it is interrupted. `contention`, if given, hears of every link.
  bool work_off_agenda(std::size_t at_once, const std::string& activity,
                       ContentionTest* contention = nullptr);

  [[nodiscard]] const FailedLaunches& failed_launches() const { return failed_launches_; }

 private:
  LaunchOutcome launch(std::size_t at_once, const RecordSink& sink);
  void close_launch(const LaunchOutcome& outcome);
  void leave_out_a_host(const FailedStart& start);
  void take(const Record& record, const std::string& activity, ContentionTest* contention);
  void take_rank(const record::Rank& rank);
  [[nodiscard]] const ScanResults* so_far() const { return journal_.results().scan(); }

  const RunOptions& options_;
  const ScanOptions& scan_;
  Setup setup_;
  Agenda& agenda_;
  Journal& journal_;
  Progress& progress_;
  ScanHosts hosts_;
  FailedLaunches failed_launches_;
  int coordinator_ = 0;

  // Of the launch under way.
  std::vector<record::Rank> ranks_;
  bool has_begun_ = false;
  bool has_measured_ = false;
};

}  // namespace hopmark
