#pragma once

#include <deque>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "commands/history/events.hpp"
#include "commands/history/latest.hpp"
#include "formats/gate.hpp"

namespace hopmark::history {

struct HistoryOptions {
  double threshold = 0.05;
  Words accepted{};  // names of runs, besides those that a folder lists
  bool reads_subfolders = true;
  Pooling pooling = Pooling::repeats;
  Unclear unclear = Unclear::by_figure;
  bool ratios_only = false;  // a change in the times gives no exit status
};

// A host or a link that more than one scan has named.
struct RepeatedSuspect {
  std::string name;
  std::vector<std::size_t> scans;
  std::string complaint;  // the latest
  bool lasts = false;
  bool is_accepted = false;
  bool counts = true;  // for the exit status

  [[nodiscard]] bool is_open() const { return lasts && !is_accepted && counts; }
};

// What some runs say of their systems over time.
class History {
 public:
  // Throws UserError.
  History(const Words& paths, const HistoryOptions& options);
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  [[nodiscard]] const std::vector<Run>& scans() const { return archive.runs; }
  // The slowdowns, failures and suspects that last to the latest run, and are not accepted.
  [[nodiscard]] std::size_t open_findings() const;
  [[nodiscard]] std::size_t longest_series() const;
  [[nodiscard]] ExitStatus status() const;
  // The runs whose acceptance would close all that is open.
  [[nodiscard]] Words runs_to_accept() const;

  Archive archive;
  std::size_t files = 0;  // that hold runs
  std::deque<System> systems;
  std::vector<Event> events;  // by system, then by time
  std::vector<RepeatedSuspect> suspects;
  std::vector<Doubt> doubts;  // the suspect ones first
  bool is_blocked = false;    // by one of those
};

}  // namespace hopmark::history
