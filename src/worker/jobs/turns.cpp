#include "jobs/turns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <numeric>

namespace hopmark {
namespace {

double cpu_of_other_threads_s() {
  const double own_s = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  return cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - own_s;
}

}  // namespace

Turns::Turns(const Job& job, Team& world, const RecordSink& sink)
    : member_(job.membership.value_or(Membership())),
      world_(world),
      sink_(sink),
      heartbeat_(job, sink),
      random_(job.seed + job.round) {
  if (launches() == 1) return;
  const Handover::Idle idle = [this] { heartbeat_.wait(); };
  idle();
  const auto name_for = [&](int place) {
    return fmt::format("hopmark-{}-{}-{}", member_.group, place, world.rank());
  };
  if (!leads()) lines_.push_back(Handover::connect(name_for(member_.place), idle));
  for (int place = 1; leads() && place < launches(); ++place)
    lines_.push_back(Handover::accept(name_for(place), idle));
}

template <class T>
std::optional<T> Turns::sleep_until_word_from(const Handover& line) {
  const double since = steady_seconds();
  const double cpu_s = cpu_of_other_threads_s();
  // A library may hold back this rank's last message until it is called again.
  const auto word = line.receive<T>([this] {
    heartbeat_.wait();
    if (is_set_up_) world_.drive_progress();
  });
  asleep_s_ += steady_seconds() - since;
  if (is_set_up_) cpu_while_asleep_s_ += cpu_of_other_threads_s() - cpu_s;
  heartbeat_.wait();
  return word;
}

// A thread that uses more would slow the other launch by an amount that matters. The fixed part is
// for the threads that a library wakes now and then.
Turns::Obstacle Turns::own_obstacle() const {
  constexpr double most_share = 0.01;
  constexpr double spare_s = 1e-3;
  const bool uses_cpu = cpu_while_asleep_s_ > spare_s + most_share * asleep_s_;
  return uses_cpu && !member_.is_forced ? Obstacle::uses_cpu : Obstacle::none;
}

void Turns::agree_on(Obstacle found) {
  obstacle_ = world_.combine(found, [](Obstacle a, Obstacle b) { return std::max(a, b); });
}

void Turns::let_others_go_until_own_turn() {
  while (!places_left_.empty()) {
    const std::size_t place = places_left_.back();
    places_left_.pop_back();
    if (place == 0) return;
    lines_[place - 1].send(Call{stop_});
    answers_.push_back(sleep_until_word_from<Answer>(lines_[place - 1])
                           .value_or(Answer{.obstacle = Obstacle::over}));
  }
}

std::optional<Stop> Turns::begin_visit(const std::optional<Stop>& next) {
  if (launches() == 1) return next;
  if (!leads()) {
    // Only some of the leader's ranks may have died so far.
    const Call call = sleep_until_word_from<Call>(lines_[0]).value_or(Call{{}, Obstacle::over});
    agree_on(call.obstacle);
    return obstacle_ == Obstacle::none ? std::optional(call.stop) : std::nullopt;
  }
  if (!next || obstacle_ != Obstacle::none) {
    for (const Handover& line : lines_) line.send(Call{{}, std::max(obstacle_, Obstacle::over)});
    return std::nullopt;
  }
  stop_ = *next;
  places_left_.resize(static_cast<std::size_t>(launches()));
  std::iota(places_left_.begin(), places_left_.end(), 0);
  std::ranges::shuffle(places_left_, random_);
  let_others_go_until_own_turn();
  return next;
}

// The leader gets the answers of all launches, and any other none.
std::vector<Turns::Answer> Turns::end(const Answer& own) {
  if (!leads()) {
    lines_[0].send(own);
    return {};
  }
  answers_.push_back(own);
  let_others_go_until_own_turn();
  return std::exchange(answers_, {});
}

bool Turns::begin_set_up() { return begin_visit(Stop()).has_value(); }

void Turns::end_set_up(const Standing& standing) {
  const std::vector<Answer> answers = end({.standing = standing});
  is_set_up_ = true;
  if (answers.size() < 2) return;
  const auto obstacle_in = [&](const Answer& answer) {
    if (answer.obstacle != Obstacle::none) return answer.obstacle;
    if (answer.standing.plan != standing.plan) return Obstacle::plans_differ;
    if (answer.standing.lacks_memory) return Obstacle::lacks_memory;
    return answer.standing.placement == standing.placement || member_.is_forced
               ? Obstacle::none
               : Obstacle::placed_apart;
  };
  agree_on(obstacle_in(std::ranges::max(answers, {}, obstacle_in)));
  if (obstacle_ == Obstacle::lacks_memory) {
    sink_(record::NoTurns{"a node has too little memory for them all"});
  } else if (obstacle_ > Obstacle::over) {
    sink_(record::NoTurns{"their ranks are placed differently"});
  }
}

double Turns::end_visit(double spent_s) {
  const std::vector<Answer> answers = end({spent_s, {}, own_obstacle()});
  if (answers.size() < 2) return spent_s;
  double all_s = 0;
  Obstacle found = own_obstacle();
  for (const Answer& answer : answers) {
    all_s += answer.spent_s;
    found = std::max(found, answer.obstacle);
  }
  agree_on(found);
  if (is_spoilt())
    sink_(record::NoTurns{"one of them uses CPU while it waits, as a progress thread does"});
  return all_s;
}

}  // namespace hopmark
