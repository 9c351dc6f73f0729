#include "commands/history/levels.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "stats/distributions.hpp"
#include "stats/median.hpp"

namespace hopmark::history {

namespace {

using Logs = std::vector<double>;
// Where each segment starts, and then the end.
using Bounds = std::vector<std::size_t>;

constexpr double for_95_percent = 2.2;

// Means, slopes and squared errors of any stretch, each in constant time.
class Sums {
 public:
  explicit Sums(const Logs& logs) : origin_(logs.front()) {
    for (const double log : logs) {
      const double y = log - origin_;
      const Row& last = rows_.back();
      rows_.push_back(
          {last.y + y, last.yy + y * y, last.xy + y * static_cast<double>(rows_.size() - 1)});
    }
  }

  [[nodiscard]] double mean(std::size_t from, std::size_t to) const {
    return origin_ + (rows_[to].y - rows_[from].y) / static_cast<double>(to - from);
  }
  [[nodiscard]] double squares(std::size_t from, std::size_t to) const {
    const double y = rows_[to].y - rows_[from].y;
    return std::max(0.0, rows_[to].yy - rows_[from].yy - y * y / static_cast<double>(to - from));
  }
  [[nodiscard]] double slope(std::size_t from, std::size_t to) const {
    return (rows_[to].xy - rows_[from].xy - middle(from, to) * (rows_[to].y - rows_[from].y)) /
           spread(from, to);
  }
  [[nodiscard]] double squares_about_line(std::size_t from, std::size_t to) const {
    return squares(from, to) - std::pow(slope(from, to), 2) * spread(from, to);
  }
  [[nodiscard]] double on_line(std::size_t from, std::size_t to, std::size_t run) const {
    return mean(from, to) + slope(from, to) * (static_cast<double>(run) - middle(from, to));
  }
  [[nodiscard]] double squares_about_step(std::size_t from, std::size_t at, std::size_t to) const {
    return squares(from, at) + squares(at, to);
  }
  // Leaves two runs on each side.
  [[nodiscard]] std::size_t best_step(std::size_t from, std::size_t to) const {
    std::size_t best = from + 2;
    for (std::size_t at = best + 1; at + 2 <= to; ++at) {
      if (squares_about_step(from, at, to) < squares_about_step(from, best, to)) best = at;
    }
    return best;
  }

 private:
  struct Row {
    double y;
    double yy;
    double xy;
  };

  static double middle(std::size_t from, std::size_t to) {
    return static_cast<double>(from + to - 1) / 2;
  }
  static double spread(std::size_t from, std::size_t to) {
    const auto count = static_cast<double>(to - from);
    return count * (count * count - 1) / 12;
  }

  double origin_;
  std::vector<Row> rows_{{0, 0, 0}};
};

// From the differences of neighbours, which neither steps nor single bad runs disturb.
double rough_noise(const Logs& logs) {
  constexpr double to_deviation = 1.048;
  Logs jumps;
  for (std::size_t run = 1; run < logs.size(); ++run)
    jumps.push_back(std::abs(logs[run] - logs[run - 1]));
  return to_deviation * median(jumps);
}

// Draws single runs in towards the median of their neighbours, which keeps the edge of a step.
Logs without_spikes(const Logs& logs, double noise) {
  constexpr double reach = 3;
  Logs calm = logs;
  for (std::size_t run = 0; run < logs.size(); ++run) {
    const std::size_t centre = std::clamp<std::size_t>(run, 1, logs.size() - 2);
    const auto side = std::min<std::size_t>({2, centre, logs.size() - 1 - centre});
    const std::span near = std::span(logs).subspan(centre - side, 2 * side + 1);
    const double usual = median({near.begin(), near.end()});
    calm[run] = std::clamp(logs[run], usual - reach * noise, usual + reach * noise);
  }
  return calm;
}

// The segments of two runs or more with the least squares, where each costs `penalty`: the method
// PELT, of Killick, Fearnhead and Eckley.
Bounds cheapest_segments(const Sums& sums, std::size_t count, double penalty) {
  std::vector<double> costs(count + 1);
  Bounds last_start(count + 1);
  Bounds starts{0};
  for (std::size_t end = 2; end <= count; ++end) {
    if (end >= 4) starts.push_back(end - 2);
    const auto cost_from = [&](std::size_t start) {
      return costs[start] + sums.squares(start, end);
    };
    last_start[end] = std::ranges::min(starts, {}, cost_from);
    costs[end] = cost_from(last_start[end]) + penalty;
    std::erase_if(starts,
                  [&](std::size_t start) { return cost_from(start) > costs[end] + penalty; });
  }
  Bounds bounds{count};
  while (bounds.back() > 0) bounds.push_back(last_start[bounds.back()]);
  std::ranges::reverse(bounds);
  return bounds;
}

class LevelFinder {
 public:
  LevelFinder(const Logs& logs, const Logs& doubts, const Demands& demands,
              const std::vector<Shift>& known)
      : demands_(demands),
        known_(known),
        logs_(logs),
        count_(logs.size()),
        noise_(std::max(rough_noise(logs), demands.least_noise)),
        sums_(without_spikes(logs, noise_)),
        doubts_(doubts) {}

  // It starts from too many segments, and joins them until every boundary stands out.
  Levels find() {
    constexpr double generous_penalty = 6;
    bounds_ = cheapest_segments(sums_, count_, generous_penalty * noise_ * noise_);
    add_known_steps();
    for (estimate_noise(); bounds_.size() > 2; estimate_noise()) {
      std::vector<double> strengths{HUGE_VAL};
      while (strengths.size() + 1 < bounds_.size())
        strengths.push_back(strength_of(strengths.size()));
      const auto weakest =
          static_cast<std::size_t>(std::ranges::min_element(strengths) - strengths.begin());
      if (strengths[weakest] > 1) break;
      bounds_.erase(bounds_.begin() + static_cast<std::ptrdiff_t>(weakest));
      for (const std::size_t index : {weakest - 1, weakest}) {
        if (index > 0 && index + 1 < bounds_.size() && known_at(index) == nullptr)
          bounds_[index] = sums_.best_step(bounds_[index - 1], bounds_[index + 1]);
      }
    }
    Levels levels{{}, {}, noise_};
    for (std::size_t index = 0; index + 1 < bounds_.size(); ++index)
      levels.fitted.resize(bounds_[index + 1], sums_.mean(bounds_[index], bounds_[index + 1]));
    for (std::size_t index = 1; index + 1 < bounds_.size(); ++index) add_shift(index, levels);
    return levels;
  }

 private:
  void add_known_steps() {
    for (const Shift& shift : known_) {
      if (shift.is_gradual) continue;
      std::erase_if(bounds_, [&](std::size_t bound) {
        return bound + 1 >= shift.first && bound <= shift.first + 1;
      });
      bounds_.insert(std::ranges::lower_bound(bounds_, shift.first), shift.first);
    }
  }

  [[nodiscard]] const Shift* known_at(std::size_t index) const {
    const auto found = std::ranges::find(known_, bounds_[index], &Shift::first);
    return found == known_.end() || found->is_gradual ? nullptr : &*found;
  }

  [[nodiscard]] double change_at(const Sums& sums, std::size_t index) const {
    return sums.mean(bounds_[index], bounds_[index + 1]) -
           sums.mean(bounds_[index - 1], bounds_[index]);
  }

  void estimate_noise() {
    double squares = 0;
    for (std::size_t index = 0; index + 1 < bounds_.size(); ++index)
      squares += sums_.squares(bounds_[index], bounds_[index + 1]);
    // Each boundary has cost a level and a place.
    const double degrees =
        std::max(1.0, static_cast<double>(count_) + 3 - 2 * static_cast<double>(bounds_.size()));
    noise_ = std::max(std::sqrt(squares / degrees), demands_.least_noise);
    critical_ = t_quantile(degrees, 1 - demands_.risk / 2 / static_cast<double>(count_ - 3));
  }

  // Of the difference across a boundary. Neighbouring runs resemble each other, and a part of
  // their spread never averages out.
  [[nodiscard]] double error_at(std::size_t index) const {
    constexpr double lasting_share = 0.03;
    const auto variance_of = [&](std::size_t runs) {
      return std::min(
          1.0, (1 + demands_.correlation) / (1 - demands_.correlation) / static_cast<double>(runs));
    };
    return noise_ * std::sqrt(variance_of(bounds_[index] - bounds_[index - 1]) +
                              variance_of(bounds_[index + 1] - bounds_[index]) + lasting_share);
  }

  // Noise has long tails. Where single runs of the longer side lie at the other level, a few in a
  // row do so by chance. Above 1 if the shorter side has too many for that, by Chernoff's bound.
  [[nodiscard]] double strength_against_strays(std::size_t index) const {
    const std::span<const double> before(&logs_[bounds_[index - 1]],
                                         bounds_[index] - bounds_[index - 1]);
    const std::span<const double> after(&logs_[bounds_[index]],
                                        bounds_[index + 1] - bounds_[index]);
    const double change = change_at(sums_, index);
    const double middle = sums_.mean(bounds_[index - 1], bounds_[index]) + change / 2;
    const bool is_after_shorter = after.size() < before.size();
    const auto share_beyond = [&](std::span<const double> side) {
      const auto is_beyond = [&](double log) {
        return ((log > middle) == (change > 0)) == is_after_shorter;
      };
      return static_cast<double>(std::ranges::count_if(side, is_beyond)) /
             static_cast<double>(side.size());
    };
    const double usual = share_beyond(is_after_shorter ? before : after);
    const double found = share_beyond(is_after_shorter ? after : before);
    if (usual == 0) return HUGE_VAL;
    if (found <= usual) return 0;
    const double divergence = found * std::log(found / usual) +
                              (found < 1 ? (1 - found) * std::log((1 - found) / (1 - usual)) : 0);
    return static_cast<double>(std::min(before.size(), after.size())) * divergence /
           std::log(static_cast<double>(count_ - 3) / demands_.risk);
  }

  // Above 1 for a boundary that is both sure and large enough.
  [[nodiscard]] double strength_of(std::size_t index) const {
    const double change = std::abs(change_at(sums_, index));
    const double by_size =
        (change + (demands_.may_reach_threshold ? for_95_percent * error_at(index) : 0)) /
        demands_.threshold;
    const Shift* known = known_at(index);
    if (known != nullptr && (known->after > known->before) == (change_at(sums_, index) > 0))
      return by_size;
    // The error of a placement's correction is the same wherever the boundary lies.
    constexpr double sure = 3;
    const double by_chance =
        std::hypot(critical_ * error_at(index), sure * change_at(doubts_, index));
    return std::min({by_size, change / by_chance, strength_against_strays(index)});
  }

  void add_shift(std::size_t index, Levels& levels) const {
    constexpr double about_as_good = 4;
    const std::size_t from = bounds_[index - 1];
    const std::size_t at = bounds_[index];
    const std::size_t to = bounds_[index + 1];
    const double best = sums_.squares_about_step(from, at, to);
    const double slack = about_as_good * noise_ * noise_;
    Shift shift{at,
                at,
                at,
                sums_.mean(from, at),
                sums_.mean(at, to),
                for_95_percent * std::hypot(error_at(index), change_at(doubts_, index))};
    if (const Shift* known = known_at(index)) {
      shift.earliest = std::max(known->earliest, from + 1);
      shift.latest = std::min(known->latest, to - 1);
      levels.shifts.push_back(shift);
      return;
    }
    if (sums_.squares_about_line(from, to) + slack / 2 >= best) {
      while (shift.earliest > from + 1 &&
             sums_.squares_about_step(from, shift.earliest - 1, to) < best + slack)
        --shift.earliest;
      while (shift.latest + 1 < to &&
             sums_.squares_about_step(from, shift.latest + 1, to) < best + slack)
        ++shift.latest;
      levels.shifts.push_back(shift);
      return;
    }
    // A slope fits better than a step. It may go on from the boundary before.
    std::size_t start = from;
    if (!levels.shifts.empty()) {
      const Shift& last = levels.shifts.back();
      if (last.is_gradual && last.latest + 1 == at &&
          (last.after > last.before) == (shift.after > shift.before)) {
        start = last.first;
        levels.shifts.pop_back();
      }
    }
    levels.shifts.push_back({start, start, to - 1, sums_.on_line(start, to, start),
                             sums_.on_line(start, to, to - 1), 2 * shift.half_width, true});
    for (std::size_t run = start; run < to; ++run)
      levels.fitted[run] = sums_.on_line(start, to, run);
  }

  const Demands& demands_;
  const std::vector<Shift>& known_;
  const Logs& logs_;
  std::size_t count_;
  double noise_;
  Sums sums_;
  Sums doubts_;
  Bounds bounds_;
  double critical_ = 0;
};

}  // namespace

double correlation_of(const Logs& logs) {
  const Logs calm = without_spikes(logs, rough_noise(logs));
  const Sums sums(calm);
  const std::size_t count = calm.size();
  const std::size_t at = sums.best_step(0, count);
  const bool slopes = sums.squares_about_line(0, count) < sums.squares_about_step(0, at, count);
  const auto rest = [&](std::size_t run) {
    if (slopes) return calm[run] - sums.on_line(0, count, run);
    return calm[run] - (run < at ? sums.mean(0, at) : sums.mean(at, count));
  };
  double products = 0;
  double squares = std::pow(rest(0), 2);
  for (std::size_t run = 1; run < count; ++run) {
    products += rest(run) * rest(run - 1);
    squares += std::pow(rest(run), 2);
  }
  // Fitting takes some of it away, the more so the more there is.
  const double found = squares > 0 ? products / squares : 0;
  const auto runs = static_cast<double>(count);
  return (found + 3 / runs) / std::max(0.5, 1 - 8 / runs);
}

Levels find_levels(const Logs& logs, const Logs& doubts, const Demands& demands,
                   const std::vector<Shift>& known) {
  return logs.size() < least_runs ? Levels{} : LevelFinder(logs, doubts, demands, known).find();
}

}  // namespace hopmark::history
