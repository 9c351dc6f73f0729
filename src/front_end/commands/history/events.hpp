#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/history/systems.hpp"
#include "stats/median.hpp"

namespace hopmark::history {

// A move is a step in the times that a move of the cores explains.
enum class Kind { failure, step, drift, bad_run, move };

// What happened to one case. Runs are numbered within its system.
struct Change {
  Kind kind;
  std::size_t id;  // of the case
  std::size_t first;
  // For a step: `first` may also be any run after `before`, up to `last`. For the others, `last`
  // is the last run that they concern.
  std::size_t before;
  std::size_t last;
  double ratio = 1;
  Interval interval{1, 1};
  Status status = Status::ok;
  bool lasts = false;  // it is a slowdown or a failure, and the case's latest run still has it
  bool is_accepted = false;
  bool is_shared = false;                  // by another variant of the same runs
  bool counts = true;                      // for the exit status
  std::optional<double> measured_ratio{};  // where `ratio` has a move of the cores taken out

  [[nodiscard]] bool is_open() const { return lasts && !is_accepted && counts; }
};

// Cases that changed together.
struct Event {
  const System* system;
  Kind kind;
  std::size_t first;
  std::size_t before;
  std::size_t last;
  std::vector<Change> changes;  // the largest first
  Words differs{};              // what else changed then

  [[nodiscard]] bool is_change_of_level() const {
    return kind == Kind::step || kind == Kind::drift || kind == Kind::move;
  }
  [[nodiscard]] bool lasts() const;
  [[nodiscard]] bool is_past_bad_run() const { return kind == Kind::bad_run && !lasts(); }
  [[nodiscard]] bool is_open() const;
};

// A single run is bad only from this factor on.
constexpr double least_bad_factor = 1.5;

// Of any false event in a history. It is less than 5%, since real noise has longer tails than the
// test assumes.
constexpr double usual_risk = 0.02;

// In the order of time. `risk` is that of any false event in this system.
std::vector<Event> find_events(const System& system, double threshold, double risk);

}  // namespace hopmark::history
