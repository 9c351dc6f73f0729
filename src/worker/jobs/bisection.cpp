#include "jobs/bisection.hpp"

#include <algorithm>
#include <cmath>

#include "stats/median.hpp"

namespace hopmark {
namespace {

constexpr int first_sizes_per_doubling = 8;
constexpr std::int64_t parts_of_a_gap = 4;
constexpr std::size_t first_passes = 3;
constexpr std::size_t most_passes = 9;
// A step of just the least size must not be lost to noise on the way down.
constexpr double share_pursued = 0.6;

using TimeOf = std::function<double(std::int64_t)>;

struct Gap {
  std::int64_t below;
  std::int64_t above;
  std::vector<double> rises{};  // of the time's logarithm, in each pass

  [[nodiscard]] double width() const {
    return std::log(static_cast<double>(above + 1) / static_cast<double>(below + 1));
  }
};

// Times both ends of each gap, one right after the other. Visits alternate in direction.
void make_pass(std::vector<Gap*> gaps, const TimeOf& time_of) {
  const bool descends = gaps.front()->rises.size() % 2 == 1;
  if (descends) std::ranges::reverse(gaps);
  std::int64_t last_size = -1;
  double last_s = 0;
  for (Gap* gap : gaps) {
    const std::int64_t first = descends ? gap->above : gap->below;
    const double first_s = first == last_size ? last_s : time_of(first);
    last_size = descends ? gap->below : gap->above;
    last_s = time_of(last_size);
    gap->rises.push_back((descends ? -1 : 1) * std::log(last_s / first_s));
  }
}

// What a gap would rise without a step: as its neighbours do, and at most as the size does.
double smooth_rise(const std::vector<Gap>& gaps, std::size_t index) {
  constexpr std::size_t reach = 3;
  if (gaps.size() < 3 || gaps[index].above - gaps[index].below == 1) return 0;
  std::vector<double> slopes;
  for (std::size_t i = index - std::min(index, reach); i < std::min(gaps.size(), index + reach + 1);
       ++i) {
    slopes.push_back(median(gaps[i].rises) / gaps[i].width());
  }
  return std::clamp(median(slopes), 0.0, 1.0) * gaps[index].width();
}

// The gaps between `sizes` that hold a step. Those that seem to get more passes than the rest.
std::vector<Gap> steep_gaps(const Sizes& sizes, double least_rise, const TimeOf& time_of) {
  std::vector<Gap> gaps;
  for (std::size_t i = 1; i < sizes.size(); ++i) gaps.push_back({sizes[i - 1], sizes[i]});
  std::vector<Gap*> open;
  open.reserve(gaps.size());
  for (Gap& gap : gaps) open.push_back(&gap);

  for (std::size_t passes = 1; passes <= most_passes && !open.empty(); ++passes) {
    make_pass(open, time_of);
    if (passes < first_passes || passes % 2 == 0) continue;
    std::erase_if(open, [&](const Gap* gap) {
      const auto index = static_cast<std::size_t>(gap - gaps.data());
      return std::abs(median(gap->rises) - smooth_rise(gaps, index)) < least_rise;
    });
  }
  std::vector<Gap> steep;
  steep.reserve(open.size());
  for (const Gap* gap : open) steep.push_back(*gap);
  return steep;
}

Sizes parts_of(const Gap& gap) {
  const std::int64_t parts = std::min(parts_of_a_gap, gap.above - gap.below);
  Sizes sizes;
  for (std::int64_t part = 0; part <= parts; ++part)
    sizes.push_back(gap.below + (gap.above - gap.below) * part / parts);
  return sizes;
}

}  // namespace

Sizes sizes_between(std::int64_t from, std::int64_t to, int per_doubling) {
  Sizes sizes{from};
  for (double exponent = 0; sizes.back() < to; ++exponent) {
    const std::int64_t size =
        std::min<std::int64_t>(to, std::llround(std::exp2(exponent / per_doubling)));
    if (size > sizes.back()) sizes.push_back(size);
  }
  return sizes;
}

Sizes find_onsets(std::int64_t from, std::int64_t to,
                  const std::function<bool(std::int64_t)>& holds) {
  Sizes onsets;
  std::int64_t below = from - 1;
  bool held = false;
  for (const std::int64_t size : sizes_between(from, to, 1)) {
    const bool holds_here = holds(size);
    if (holds_here && !held) {
      std::int64_t above = size;
      while (above - below > 1) {
        const std::int64_t middle = below + (above - below) / 2;
        (holds(middle) ? above : below) = middle;
      }
      onsets.push_back(above);
    }
    held = holds_here;
    below = size;
  }
  return onsets;
}

Sizes find_steps(std::int64_t from, std::int64_t to, double least_step, const TimeOf& time_of) {
  const double least_rise = share_pursued * std::log1p(least_step);
  Sizes steps;
  std::vector<Gap> pending =
      steep_gaps(sizes_between(from, to, first_sizes_per_doubling), least_rise, time_of);
  while (!pending.empty()) {
    const Gap gap = pending.back();
    pending.pop_back();
    if (gap.above - gap.below == 1) {
      steps.push_back(gap.above);
    } else {
      std::ranges::move(steep_gaps(parts_of(gap), least_rise, time_of),
                        std::back_inserter(pending));
    }
  }
  std::ranges::sort(steps);
  return steps;
}

}  // namespace hopmark
