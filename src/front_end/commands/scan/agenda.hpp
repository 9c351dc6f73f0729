#pragma once

#include <deque>
#include <set>

#include "protocol/scan_task.hpp"

namespace hopmark {

// What a scan has yet to measure, over as many launches as hangs and crashes make it take.
class Agenda {
 public:
  explicit Agenda(std::size_t most_pairings) : end_pairing_(most_pairings) {}

  // The hosts are known only once their ranks have started.
  void meet(std::size_t hosts, std::uint64_t seed);
  [[nodiscard]] std::size_t pairings() const { return end_pairing_; }
  [[nodiscard]] bool is_done() const {
    return steps_.empty() && next_pairing_ >= std::min(end_pairing_, pause_);
  }
  [[nodiscard]] double share_done() const;

  void add(const std::vector<HostPair>& pairs, bool is_alone);
  // It counts as done when so many pairings are.
  void pause_after(std::size_t pairings) { pause_ = pairings; }
  void restart() { next_pairing_ = 0; }

  // Takes the next launch's steps off the agenda, and completes `order` with them.
  const ScanTask& begin_launch(ScanTask task);
  void begin_turn(std::size_t step, std::size_t first, std::size_t count);
  void note_measured(HostPair pair) { open_.erase(pair); }
  // Those that are at work.
  [[nodiscard]] const std::set<HostPair>& open() const { return open_; }
  // Puts back what the launch did not get to, and returns the pairs that are to blame for its end.
  // Those that only may be are tried again, in smaller groups.
  enum class Ending { finished, hung, died };
  std::vector<HostPair> end_launch(Ending ending, std::size_t coordinating_host);

 private:
  std::vector<HostPair> blame(std::vector<HostPair> open, Ending ending,
                              std::size_t coordinating_host);
  void put_first(const std::vector<HostPair>& pairs, bool is_alone);

  std::optional<Pairings> pairings_;
  std::deque<ScanTask::Step> steps_;
  std::size_t next_pairing_ = 0;
  std::size_t end_pairing_;
  std::size_t pause_ = SIZE_MAX;
  std::set<HostPair> doubted_;  // they were at work when a launch failed

  // Of the launch under way.
  ScanTask task_;
  std::optional<std::size_t> step_index_;
  ScanTask::Step step_;
  std::size_t turn_end_ = 0;
  std::size_t turn_size_ = 0;
  std::set<HostPair> open_;
};

}  // namespace hopmark
