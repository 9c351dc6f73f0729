#include "engine/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/units.hpp"
#include "engine/floor.hpp"
#include "engine/load_watch.hpp"
#include "engine/passes.hpp"
#include "engine/phase.hpp"

namespace hopmark {
namespace {

constexpr int rounds = 3;
// A case that has had this much time has averaged over as much noise as quick ones do in all
// their visits.
constexpr double enough_s = 2e-3;
// A stressed case gets so many times the visits and the time.
constexpr int stress = 4;
// What an audit of slow repetitions gets, however many cases there are.
constexpr double least_long_loop_s = 0.02;
// Nothing settles in a simulation. The stage before this one tells a common start how long a call
// is.
constexpr int simulated_stage = 2;

// Rank 0's account of a visit, by which all ranks go.
struct Verdict {
  bool failed;
  double spent_s;
  double launch_elapsed_s = 0;
  bool ends_span = false;  // of the load watch
};

class Rounds {
 public:
  Rounds(Library& library, Station station, const Plan& plan, const Assignment& assignment,
         const RecordSink& sink)
      : library_(library),
        station_(std::move(station)),
        plan_(plan),
        assignment_(assignment),
        sink_(sink),
        pattern_(Pattern(assignment.seed).derive(assignment.round)),
        watches_load_(!station_.shares_cores && !assignment.soak_s && !assignment.counts) {
    // Ranks that share a core would spin for whole time slices.
    if (!station_.shares_cores) lines_.emplace(library.world());
    station_.on_progress = [this] {
      if (steady_seconds() - announced_ > assignment_.heartbeat_s()) announce(current_);
    };
  }

  void run(std::vector<CaseId> cases) {
    long_loop_s_ = std::max(least_long_loop_s,
                            assignment_.long_loops_s / static_cast<double>(cases.size() + 1));
    for (const CaseId id : cases) {
      std::int64_t& largest = largest_footprints_[&plan_.benchmark(id)];
      largest = std::max(largest, footprint_of(id, plan_.at(id)));
    }
    if (cases.empty()) return;
    if (!visit_all(std::move(cases))) pass_on_held();
  }

 private:
  // Returns whether all records are passed on.
  bool visit_all(std::vector<CaseId> cases) {
    bool is_passed_on = true;
    std::vector<double> spent_s(plan_.size());
    for (int round = 0; !cases.empty(); ++round) {
      std::vector<CaseId> unfinished;
      for (const CaseId id : assignment_.counts ? cases : shuffled(cases, round)) {
        const Verdict verdict = visit_together(id, round);
        is_passed_on = verdict.ends_span;
        if (is_passed_on) pass_on_held();
        spent_s[id] += verdict.spent_s;
        const CaseOrder order = assignment_.order_of(id);
        const int factor = order.is_stressed ? stress : 1;
        const bool visits_once = assignment_.soak_s || !order.stage || station_.is_simulated;
        if (!verdict.failed && !visits_once && round + 1 < factor * rounds &&
            spent_s[id] < factor * enough_s) {
          unfinished.push_back(id);
        }
        const auto& limit_s = round == 0 ? assignment_.slice_s : assignment_.time_limit_s;
        if (verdict.launch_elapsed_s > limit_s.value_or(HUGE_VAL)) return is_passed_on;
      }
      cases = std::move(unfinished);
    }
    return is_passed_on;
  }

  // Any two cases come in the same order in all variants, whatever others they have. A benchmark's
  // cases stay together, so that they can share their memory.
  [[nodiscard]] std::vector<CaseId> shuffled(std::vector<CaseId> cases, int round) const {
    const Pattern lots = pattern_.derive(-1 - round);
    std::ranges::sort(cases, {}, [&](CaseId id) {
      return std::pair(lots.derive(&plan_.benchmark(id) - catalog().data()).word(1),
                       lots.derive(id).word(0));
    });
    return cases;
  }

  // Records wait until it is known whether other work ran beside them.
  void pass_on_held() {
    const bool was_contended = watches_load_ && load_.was_contended(library_.world());
    for (Record& record : std::exchange(held_, {})) {
      if (auto* visit = std::get_if<record::Visit>(&record); visit != nullptr && was_contended)
        visit->disturbed = true;
      sink_(record);
    }
  }

  void announce(CaseId id) {
    current_ = id;
    announced_ = steady_seconds();
    sink_(record::Working{id});
  }

  Verdict visit_together(CaseId id, int round) {
    const Benchmark& benchmark = plan_.benchmark(id);
    phase = "setting up";
    announce(id);
    if (std::exchange(memory_user_, &benchmark) != &benchmark) {
      // Only the pages that a kernel touches take memory. It may add a few for its guards.
      memory_.release();
      memory_.take(largest_footprints_[&benchmark] + 16 * kibi);
    }
    Team& world = library_.world();
    world.barrier();

    const Case which = plan_.at(id);
    library_.reserve(footprint_of(id, which));
    const std::vector<int> members = benchmark.members(which, world.size());
    Verdict verdict{};
    if (std::ssize(members) < world.size()) {
      if (const auto team = library_.team_of(members)) verdict = visit(id, which, *team, round);
      library_.rest();
    } else {
      verdict = visit(id, which, world, round);
    }
    verdict.launch_elapsed_s = steady_seconds() - started_;
    verdict.ends_span = !watches_load_ || load_.watched_s() >= LoadWatch::span_s;
    return world.gather(verdict).front();
  }

  [[nodiscard]] std::int64_t footprint_of(CaseId id, const Case& which) const {
    return std::llround(plan_.benchmark(id).footprint(which, station_.cache_bytes));
  }

  [[nodiscard]] VisitLength length_of(CaseId id) const {
    return {station_.is_simulated ? simulated_stage : assignment_.order_of(id).stage, long_loop_s_};
  }

  Verdict visit(CaseId id, const Case& which, Team& team, int round) {
    const auto fail = [&](Status status, const std::string& detail) {
      sink_(record::Failure{assignment_.setup, id, status, detail});
      return Verdict{true, 0};
    };
    const auto report = [&](auto found) {
      if constexpr (requires { found.launch; }) found.launch = assignment_.launch;
      found.case_id = id;
      held_.emplace_back(std::move(found));
    };
    try {
      const auto kernel =
          library_.make_kernel({which, team, memory_, station_.cache_bytes, station_.shares_cores});
      Batches batches(*kernel, team, which, station_);
      const Pattern pattern = pattern_.derive(id).derive(round);
      const double start = station_.clock();
      double spent_s = 0;
      if (assignment_.soak_s) {
        report(soak(batches, pattern, *assignment_.soak_s));
      } else {
        auto [visit, stages] =
            assignment_.counts ? Sampled{sample_counted(batches, pattern, *assignment_.counts), {}}
                               : sample_times(batches, pattern, length_of(id));
        if (!stages.each_s.empty()) report(stages);
        spent_s = station_.clock() - start;
        visit.working_set_bytes = footprint_of(id, which);
        if (const auto line_s = lines_ ? lines_->one_way_s(team, station_.clock) : std::nullopt) {
          visit.line_s = round_to_digits(*line_s, 3);
        }
        report(visit);
        if (assignment_.tail && round == 0) report(sample_tail(batches, pattern.derive(1)));
      }
      phase = "releasing its resources";
      return {false, spent_s};
    } catch (const Unsupported& reason) {
      return fail(Status::unsupported, reason.what());
    } catch (const WrongData& finding) {
      return fail(Status::wrong, finding.what());
    }
  }

  Library& library_;
  Station station_;
  const Plan& plan_;
  const Assignment& assignment_;
  const RecordSink& sink_;
  Pattern pattern_;
  bool watches_load_;
  LoadWatch load_;
  std::vector<Record> held_;
  double long_loop_s_ = 0;
  std::map<const Benchmark*, std::int64_t> largest_footprints_;
  HostMemory memory_;
  const Benchmark* memory_user_ = nullptr;
  std::optional<SharedLines> lines_;
  double started_ = steady_seconds();
  double announced_ = 0;
  CaseId current_ = 0;
};

}  // namespace

void run_rounds(Library& library, Station station, const Plan& plan, std::vector<CaseId> cases,
                const Assignment& assignment, const RecordSink& sink) {
  Rounds(library, std::move(station), plan, assignment, sink).run(std::move(cases));
}

}  // namespace hopmark
