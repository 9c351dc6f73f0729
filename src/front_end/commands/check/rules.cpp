#include "commands/check/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "catalog/memory.hpp"
#include "results/change.hpp"
#include "results/summary.hpp"
#include "store/merge.hpp"

namespace hopmark {
namespace {

// A case that has an interval.
struct Timed {
  std::size_t id;
  const Case* which;
  const Measurements* measurements;
  double time_s;
  Interval interval;
  double position = 0;  // on the curve's axis
};

// Cases that differ in one axis only, ascending where that is a number.
using Curve = std::vector<Timed>;

std::string curve_key(const Case& which, AxisName axis) { return key_of(which.without(axis)); }

std::string size_of(const Timed& point) { return format_bytes(point.which->number(axis::size)); }

const Timed* with_value(const Curve& curve, Choice choice) {
  const auto found =
      std::ranges::find_if(curve, [&](const Timed& point) { return point.which->has(choice); });
  return found == curve.end() ? nullptr : &*found;
}

// Applies the rules to one variant.
class RuleChecker {
 public:
  RuleChecker(const Results& results, std::size_t variant, const CheckOptions& options,
              CheckOutcome& outcome)
      : results_(results), variant_(variant), options_(options), outcome_(outcome) {
    for (std::size_t id = 0; id < results.cases.size(); ++id) {
      const Measurements& measurements = results.variants[variant].cases[id];
      const Summary summary = summarize(measurements);
      if (const auto interval = interval_to_judge(measurements, summary, options)) {
        timed_.push_back(
            {id, &results.cases[id], &measurements, summary.time_s.value(), *interval});
      } else if (summary.time_s) {
        ++outcome.without_interval;
      }
    }
  }

  void examine() {
    for_each_curve(axis::count, {&RuleChecker::growth});
    for_each_curve(axis::size, {&RuleChecker::monotone, &RuleChecker::split});
    for_each_curve(axis::mode, {&RuleChecker::mode});
    for_each_curve(axis::layout, {&RuleChecker::layout});
    staging();
  }

 private:
  void for_each_curve(AxisName axis,
                      std::initializer_list<void (RuleChecker::*)(const Curve&)> rules) {
    std::map<std::string, Curve> curves;
    for (Timed point : timed_) {
      // An exchange cannot be padded or split as one message can, if a file gives its sizes.
      if (!point.which->has(axis) || point.which->has(axis::digest)) continue;
      point.position = static_cast<double>(point.which->number_or(NumberAxis(axis.name), 0));
      curves[curve_key(*point.which, axis)].push_back(point);
    }
    for (auto& [key, curve] : curves) {
      std::ranges::stable_sort(curve, {}, &Timed::position);
      for (const auto rule : rules) (this->*rule)(curve);
    }
  }

  // `suspect` should take no more than `times` as long as `other`. The rule is broken where the
  // whole interval of their ratio lies above that by `leeway` too.
  void judge(const std::string& rule, const Timed& suspect, const Timed& other, double times,
             double leeway, const auto& sentence) {
    RuleTally& counts = *std::ranges::find(outcome_.rules, rule, &RuleTally::rule);
    ++counts.judged;
    // A case is judged by about three rules.
    const double risk = table_risk / static_cast<double>(3 * timed_.size());
    const Change change = change_between(results_, *other.measurements, *suspect.measurements,
                                         {.risk = risk, .is_plain = options_.is_plain});
    const double least =
        options_.is_plain ? change.ratio.value() : change.interval.value_or(Interval{}).low;
    if (least <= leeway * times) return;
    ++counts.broken;
    const double ratio = change.ratio.value() / times;
    outcome_.findings.push_back(
        {rule, variant_, suspect.id, other.id, ratio, sentence(format_figure(ratio)),
         curve_key(*suspect.which, rule == "growth" ? axis::count : axis::size)});
  }

  [[nodiscard]] double margin() const { return 1 + options_.threshold; }

  void growth(const Curve& curve) {
    if (curve.front().which->benchmark != "rma.many" || curve.front().position < 1) return;
    const Timed* best = &curve.front();
    for (auto point = curve.begin() + 1; point != curve.end(); ++point) {
      judge("growth", *point, *best, point->position / best->position, options_.max_growth,
            [&](const auto& ratio) {
              return fmt::format(
                  "With {1:.0f} operations in an epoch, each takes {0}. That is {2} times the {3} "
                  "that it takes with {4:.0f}. Close or flush the epoch after about {5:.0f} "
                  "operations.",
                  format_time(point->time_s / point->position), point->position, ratio,
                  format_time(best->time_s / best->position), best->position, best->position);
            });
      if (point->interval.high / point->position < best->interval.high / best->position)
        best = &*point;
    }
  }

  void monotone(const Curve& curve) {
    if (curve.front().position == curve.back().position) return;
    const Timed* best = &curve.back();
    for (auto point = curve.rbegin() + 1; point != curve.rend(); ++point) {
      judge("monotone", *point, *best, 1, margin(), [&](const auto& ratio) {
        return fmt::format(
            "A message of {0} takes {1}, which is {2} times the {3} of a larger one of {4}. Pad "
            "such messages to {4}.",
            size_of(*point), format_time(point->time_s), ratio, format_time(best->time_s),
            size_of(*best));
      });
      if (point->interval.high < best->interval.high) best = &*point;
    }
  }

  // A reused piece stays in a cache which the whole message overflows. The pieces of a real
  // message would not, so up to this factor the gain is not there to be had.
  static double cache_allowance(const Timed& whole) {
    const double working_set =
        std::max(static_cast<double>(whole.measurements->working_set_bytes), 2 * whole.position);
    return working_set >= mebi && !whole.which->has(axis::buffers("cold")) ? 4 : 1;
  }

  void split(const Curve& curve) {
    const Timed* cheapest = nullptr;  // for each byte, of the sizes so far
    for (auto whole = curve.begin(); whole != curve.end(); ++whole) {
      const auto pieces = [&](const Timed& piece) {
        return std::ceil(whole->position / piece.position);
      };
      if (cheapest != nullptr) {
        const Timed* best = cheapest;
        // For few pieces, the smallest size that makes no more of them.
        for (int count = 2; count <= 16; ++count) {
          const auto piece = std::ranges::lower_bound(curve.begin(), whole, whole->position / count,
                                                      {}, &Timed::position);
          if (piece != whole &&
              pieces(*piece) * piece->interval.high < pieces(*best) * best->interval.high)
            best = &*piece;
        }
        judge("split", *whole, *best, pieces(*best), margin() * cache_allowance(*whole),
              [&](const auto& ratio) {
                return fmt::format(
                    "One message of {} takes {}, which is {} times the {} of {:.0f} messages of "
                    "{}. Send it in such pieces.",
                    size_of(*whole), format_time(whole->time_s), ratio,
                    format_time(pieces(*best) * best->time_s), pieces(*best), size_of(*best));
              });
      }
      const auto each_byte = [](const Timed& point) {
        return point.interval.high / point.position;
      };
      if (whole->position > 0 && (cheapest == nullptr || each_byte(*whole) < each_byte(*cheapest)))
        cheapest = &*whole;
    }
  }

  void judge_choices(const Curve& curve, Choice quick, Choice slow, const std::string& remedy) {
    const Timed* suspect = with_value(curve, quick);
    const Timed* other = with_value(curve, slow);
    if (suspect == nullptr || other == nullptr) return;
    judge(std::string(quick.axis), *suspect, *other, 1, margin(), [&](const auto& ratio) {
      return fmt::format("{0}={1} takes {2}, which is {3} times the {4} of {0}={5}. {6}.",
                         quick.axis, quick.value, format_time(suspect->time_s), ratio,
                         format_time(other->time_s), slow.value, remedy);
    });
  }

  void mode(const Curve& curve) {
    judge_choices(curve, axis::mode("standard"), axis::mode("synchronous"),
                  "Use a synchronous send at this size");
    // What starts a nonblocking operation afresh has a different name in each family.
    const std::string& benchmark = curve.front().which->benchmark;
    Choice plain = axis::mode("nonblocking");
    if (benchmark == "p2p.pingpong") plain = axis::mode("immediate");
    if (benchmark == "p2p.bandwidth") plain = axis::mode("standard");
    judge_choices(curve, axis::mode("persistent"), plain,
                  "Use plain nonblocking calls in place of persistent requests");
  }

  void layout(const Curve& curve) {
    for (const Choice datatype : {axis::layout("vector"), axis::layout("resized")}) {
      judge_choices(curve, datatype, axis::layout("packed"),
                    "Pack the data with a loop in place of the datatype");
    }
  }

  // By hand, a message goes from the GPU to the host, through the library, and to the GPU again.
  void staging() {
    const Words of_one_buffer{"p2p.pingpong", "p2p.bandwidth",  "coll.bcast",
                              "coll.reduce",  "coll.allreduce", "coll.scan"};
    std::map<std::string, const Timed*> on_host;
    const auto key = [](const Timed& point) {
      return key_of(point.which->without(axis::memory).without(axis::peer_memory));
    };
    for (const Timed& point : timed_) {
      if (!needs_gpu(*point.which)) on_host[key(point)] = &point;
    }
    for (const Timed& point : timed_) {
      const std::vector<float>& copies = point.measurements->stagings_s;
      if (copies.empty() || point.which->has(axis::stride) || !on_host.contains(key(point)) ||
          std::ranges::count(of_one_buffer, point.which->benchmark) == 0)
        continue;
      const double copies_s = median({copies.begin(), copies.end()});
      const Timed& host = *on_host[key(point)];
      const double by_hand_s = host.time_s + copies_s;
      judge("staging", point, host, by_hand_s / host.time_s, margin(), [&](const auto& ratio) {
        return fmt::format(
            "In GPU memory it takes {}, which is {} times the {} of copying through the host by "
            "hand. Check that "
            "GPUDirect and CUDA IPC work, or stage such messages yourself.",
            format_time(point.time_s), ratio, format_time(by_hand_s));
      });
    }
  }

  const Results& results_;
  std::size_t variant_;
  const CheckOptions& options_;
  CheckOutcome& outcome_;
  std::vector<Timed> timed_;
};

}  // namespace

void apply_consistency_rules(const Results& results, const CheckOptions& options,
                             CheckOutcome& outcome) {
  outcome.rules = {
      {"growth", fmt::format("time per operation grows at most {:g}-fold", options.max_growth),
       "rma.many"},
      {"monotone", "a larger message is not faster", "two sizes"},
      {"split", "one message is not slower than several", "two sizes"},
      {"mode", "a stricter or simpler mode is not faster", "--set mode=all"},
      {"layout", "a datatype is not slower than packing", "--set layout=all"},
      {"staging", "GPU memory is not slower than staging by hand", "--set memory=host,cuda"}};
  for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
    RuleChecker(results, variant, options, outcome).examine();
  }
}

}  // namespace hopmark
