#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "jobs/heartbeat.hpp"
#include "ranks/handover.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// One visit of a launch.
struct Stop {
  CaseId id = 0;
  int pass = 0;
};

// Shares the cores among launches that stay alive together. They take turns for each step, in
// random order, and sleep in between. One of them leads: it chooses the steps, and each of its
// ranks wakes the rank of the same number in the others. A launch on its own leads, and never
// waits.
//
// All ranks make the same calls. Each `begin` that succeeds is followed by its `end`.
class Turns {
 public:
  // Returns once the launches have met.
  Turns(const Job& job, Team& world, const RecordSink& sink);

  [[nodiscard]] bool leads() const { return member_.place == 0; }
  [[nodiscard]] int launches() const { return member_.launches; }

  // What must be alike in all launches.
  struct Standing {
    std::size_t plan = 0;       // a hash
    std::size_t placement = 0;  // likewise, of this rank
    bool lacks_memory = false;  // for all launches together
  };
  bool begin_set_up();
  void end_set_up(const Standing& standing);

  // The leader passes its next stop. All get that, or nothing once it is over.
  std::optional<Stop> begin_visit(const std::optional<Stop>& next);
  // The leader gets the time that all launches have spent.
  double end_visit(double spent_s);

  // Whether the last visits must be discarded, since a launch that waited was using CPU.
  [[nodiscard]] bool is_spoilt() const { return obstacle_ == Obstacle::uses_cpu; }

 private:
  // The graver comes later.
  enum class Obstacle { none, over, placed_apart, lacks_memory, plans_differ, uses_cpu };

  struct Call {
    Stop stop;
    Obstacle obstacle = Obstacle::none;
  };
  struct Answer {
    double spent_s = 0;
    Standing standing{};
    Obstacle obstacle = Obstacle::none;
  };

  std::vector<Answer> end(const Answer& own);
  void let_others_go_until_own_turn();
  void agree_on(Obstacle found);
  template <class T>
  std::optional<T> sleep_until_word_from(const Handover& line);
  [[nodiscard]] Obstacle own_obstacle() const;

  Membership member_;
  Team& world_;
  const RecordSink& sink_;
  Heartbeat heartbeat_;
  std::mt19937_64 random_;
  std::vector<Handover> lines_;  // of the leader to each other launch, or of another to the leader
  Obstacle obstacle_ = Obstacle::none;
  bool is_set_up_ = false;

  // The leader's step.
  Stop stop_;
  std::vector<std::size_t> places_left_;
  std::vector<Answer> answers_;

  double asleep_s_ = 0;
  double cpu_while_asleep_s_ = 0;
};

}  // namespace hopmark
