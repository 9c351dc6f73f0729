#include "jobs/measure.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/units.hpp"
#include "catalog/memory.hpp"
#include "engine/floor.hpp"
#include "engine/load_watch.hpp"
#include "engine/visits.hpp"
#include "jobs/gpu.hpp"
#include "jobs/heartbeat.hpp"
#include "jobs/itinerary.hpp"
#include "ranks/phase.hpp"

namespace hopmark {
namespace {

// What an audit of slow repetitions gets, however many cases there are.
constexpr double least_long_loop_s = 0.02;

// Rank 0's account of a visit, by which all ranks go.
struct VisitOutcome {
  double spent_s;  // infinite if the case bears no further visit
  double launch_elapsed_s = 0;
  bool ends_span = false;  // of the load watch
};

class Passes {
 public:
  Passes(Library& library, Memories& memories, RankContext context, const Plan& plan,
         const Job& job, Turns& turns, const RecordSink& sink)
      : library_(library),
        memories_(memories),
        context_(std::move(context)),
        plan_(plan),
        job_(job),
        task_(std::get<MeasureTask>(job.task)),
        turns_(turns),
        sink_(sink),
        pattern_(Pattern(job.seed).derive(job.round)),
        watches_load_(!context_.shares_cores && !task_.soak_s && !task_.counts) {
    context_.on_progress = [this] { heartbeat_.beat(); };
  }

  void run(const std::vector<CaseId>& cases) {
    long_loop_s_ =
        std::max(least_long_loop_s, task_.long_loops_s / static_cast<double>(cases.size() + 1));
    for (const CaseId id : cases) {
      const Case which = plan_.at(id);
      std::int64_t& largest = largest_footprints_[{&plan_.benchmark(id), needs_gpu(which)}];
      largest = std::max(largest, footprint_of(id, which));
    }
    Itinerary itinerary(plan_, task_, cases, pattern_);
    std::set<CaseId> open(cases.begin(), cases.end());
    VisitOutcome outcome{};
    while (const auto stop = turns_.begin_visit(turns_.leads() ? itinerary.next() : std::nullopt)) {
      if (!open.contains(stop->id)) {
        turns_.end_visit(0);
        continue;
      }
      if (outcome.ends_span) pass_on_held(watches_load_ && load_.end_span(library_.world()));
      outcome = visit_together(stop->id, stop->pass);
      const bool is_done = std::isinf(outcome.spent_s);
      if (is_done) open.erase(stop->id);
      const double spent_s = turns_.end_visit(is_done ? 0 : outcome.spent_s);
      if (turns_.leads()) itinerary.note(is_done ? HUGE_VAL : spent_s, outcome.launch_elapsed_s);
    }
    if (turns_.is_spoilt() || cases.empty()) return;
    // Launches that have taken turns now all run at once.
    pass_on_held(watches_load_ &&
                 load_.was_contended(turns_.launches() > 1 ? nullptr : &library_.world()));
  }

 private:
  // Records wait until it is known whether other work ran beside them.
  void pass_on_held(bool was_contended) {
    for (Record& record : std::exchange(held_, {})) {
      if (auto* visit = std::get_if<record::Visit>(&record); visit != nullptr && was_contended)
        visit->disturbed = true;
      sink_(record);
    }
  }

  VisitOutcome visit_together(CaseId id, int pass) {
    const Benchmark& benchmark = plan_.benchmark(id);
    phase = "setting up";
    if (watches_load_) load_.resume();
    heartbeat_.announce(id);
    if (std::exchange(memory_user_, &benchmark) != &benchmark) memories_.release();
    Team& world = library_.world();
    // Ranks that share a core would spin for whole time slices.
    if (!lines_ && !context_.shares_cores) lines_.emplace(world);
    world.barrier();

    const Case which = plan_.at(id);
    library_.reserve(footprint_of(id, which));
    const Members members = benchmark.members(which, world.size());
    VisitOutcome outcome{};
    if (members.size() < world.size()) {
      if (const auto team = library_.team_of(members)) outcome = visit(id, which, *team, pass);
      library_.rest();
    } else {
      outcome = visit(id, which, world, pass);
    }
    outcome.launch_elapsed_s = steady_seconds() - started_;
    if (watches_load_) load_.pause();
    outcome.ends_span = !watches_load_ || load_.has_whole_span();
    return world.of_rank_0(outcome);
  }

  [[nodiscard]] std::int64_t footprint_of(CaseId id, const Case& which) const {
    return std::llround(plan_.benchmark(id).footprint(which, context_.cache_bytes));
  }

  // Nothing settles in a simulation.
  [[nodiscard]] VisitLength length_of(CaseId id, int pass) const {
    if (context_.is_simulated) return {0};
    return {task_.audits && pass == 0 ? std::nullopt : task_.order_of(id).stage, long_loop_s_};
  }

  // Throws Unsupported.
  Memory& memory_for(CaseId id, const Case& which, Team& team) {
    const std::string kind = own_memory(which, team);
    if (needs_gpu(which)) {
      const std::string reason = team.first_text(why_unusable(kind, library_, memories_));
      if (!reason.empty()) throw Unsupported(reason);
    }
    // Managed memory would crowd out device memory, so the GPU holds one kind at a time.
    if (lies_on_gpu(kind) && std::exchange(kind_on_gpu_, kind) != kind) memories_.release();
    Memory& memory = memories_.of(kind);
    // Only the pages that a kernel touches take the host's memory. It may add a few for its guards.
    memory.take(largest_footprints_[{&plan_.benchmark(id), needs_gpu(which)}] + 16 * kibi);
    return memory;
  }

  VisitOutcome visit(CaseId id, const Case& which, Team& team, int pass) {
    const auto fail = [&](Status status, const std::string& detail) {
      sink_(record::Failure{job_.setup, id, status, detail});
      return VisitOutcome{HUGE_VAL};
    };
    const auto report = [&](auto found) {
      found.case_id = id;
      held_.emplace_back(std::move(found));
    };
    try {
      Memory& memory = memory_for(id, which, team);
      context_.on_ready = [&memory] { memory.settle(); };
      const std::string peers_kind = memory_of(which, team.is_in_first_half());
      const auto kernel = library_.make_kernel(
          {which, team, memory, context_.cache_bytes, context_.shares_cores,
           memories_.why_it_lacks(peers_kind).empty() ? &memories_.of(peers_kind) : nullptr});
      Batches batches(*kernel, team, which, context_);
      const Pattern pattern = pattern_.derive(id).derive(pass);
      const double start = context_.clock();
      double spent_s = HUGE_VAL;
      if (task_.soak_s) {
        report(soak(batches, pattern, *task_.soak_s));
      } else if (batches.benchmark().timing == Timing::startup) {
        report(sample_startup(batches, pattern));
      } else {
        auto [visit, stages] = task_.counts
                                   ? Sampled{sample_counted(batches, pattern, *task_.counts), {}}
                                   : sample_times(batches, pattern, length_of(id, pass));
        if (!stages.each_s.empty()) report(stages);
        if (!context_.is_simulated) spent_s = context_.clock() - start;
        visit.working_set_bytes = footprint_of(id, which);
        if (const auto line_s = lines_ ? lines_->one_way_s(team, context_.clock) : std::nullopt) {
          visit.line_s = round_to_digits(*line_s, 3);
        }
        if (lies_on_gpu(which) && team.rank() == 0 && pass == 0)
          add_copy_times(visit, which, memories_, context_.clock);
        report(visit);
        if (task_.tail && pass == 0) report(sample_tail(batches, pattern.derive(1)));
      }
      phase = "releasing its resources";
      return {spent_s};
    } catch (const Unsupported& reason) {
      return fail(Status::unsupported, reason.what());
    } catch (const WrongData& finding) {
      return fail(Status::wrong, finding.what());
    }
  }

  Library& library_;
  Memories& memories_;
  RankContext context_;
  const Plan& plan_;
  const Job& job_;
  const MeasureTask& task_;
  Turns& turns_;
  const RecordSink& sink_;
  Pattern pattern_;
  bool watches_load_;
  LoadWatch load_;
  std::vector<Record> held_;
  double long_loop_s_ = 0;
  std::map<std::pair<const Benchmark*, bool>, std::int64_t>
      largest_footprints_;  // also by need of a GPU
  const Benchmark* memory_user_ = nullptr;
  std::string kind_on_gpu_;
  std::optional<SharedLines> lines_;
  double started_ = steady_seconds();
  Heartbeat heartbeat_{job_, sink_};
};

}  // namespace

void measure_cases(Library& library, Memories& memories, const RankContext& context,
                   const Plan& plan, const std::vector<CaseId>& cases, const Job& job, Turns& turns,
                   const RecordSink& sink) {
  Passes(library, memories, context, plan, job, turns, sink).run(cases);
}

}  // namespace hopmark
