#include "jobs/itinerary.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace hopmark {

Itinerary::Itinerary(const Plan& plan, const MeasureTask& task, const std::vector<CaseId>& cases,
                     Pattern lots)
    : plan_(plan), task_(task), lots_(lots) {
  for (const CaseId id : cases) {
    const Case which = plan.at(id);
    left_.push_back(
        {id, task.varied_axis == axis::size.name ? 0 : which.number_or(axis::size, 0),
         std::hash<std::string>()(to_string(which.without(AxisName{task.varied_axis})))});
  }
  std::ranges::reverse(left_);
  if (!task.counts) shuffle();
}

// Cases that are held against each other follow each other: a benchmark's cases, which also share
// their memory, then a few neighbouring sizes, and then the values of the varied axis. Any two
// cases come in the same order in all variants, whatever others they have.
void Itinerary::shuffle() {
  constexpr double doublings_in_a_block = 3;
  const Pattern lots = lots_.derive(-1 - pass_);
  const double shift = std::ldexp(static_cast<double>(lots.word(0)), -64);
  std::ranges::sort(left_, {}, [&](const Entry& entry) {
    const Pattern of_benchmark = lots.derive(&plan_.benchmark(entry.id) - catalog().data());
    const std::uint64_t of_block =
        of_benchmark.derive(std::lround(std::log2(entry.size + 1) / doublings_in_a_block + shift))
            .word(0);
    return std::tuple(of_benchmark.word(1), of_block, of_block % 2 == 0 ? entry.size : -entry.size,
                      lots.derive(entry.family).word(0), lots.derive(entry.id).word(0));
  });
}

std::optional<Stop> Itinerary::next() {
  if (left_.empty()) {
    left_ = std::exchange(for_next_pass_, {});
    ++pass_;
    shuffle();
  }
  return left_.empty() ? std::nullopt : std::optional(Stop{left_.back().id, pass_});
}

void Itinerary::note(double spent_s, double launch_elapsed_s) {
  Entry entry = left_.back();
  left_.pop_back();
  const CaseOrder order = task_.order_of(entry.id);
  const int factor = order.is_stressed ? stress : 1;
  // An audit is no reason to cut the other visits short.
  if (pass_ > 0 || !task_.audits || std::isinf(spent_s)) entry.spent_s += spent_s;
  if (order.stage && pass_ + 1 < factor * task_.revisits.most &&
      entry.spent_s < factor * task_.revisits.enough_s)
    for_next_pass_.push_back(entry);
  if (launch_elapsed_s > (pass_ == 0 ? task_.slice_s : task_.time_limit_s).value_or(HUGE_VAL)) {
    left_.clear();
    for_next_pass_.clear();
  }
}

}  // namespace hopmark
