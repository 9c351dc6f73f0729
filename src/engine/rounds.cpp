#include "engine/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "core/units.hpp"
#include "engine/floor.hpp"
#include "engine/passes.hpp"

namespace hopmark {
namespace {

constexpr int rounds = 3;
// A case that has had this much time has averaged over as much noise as quick ones do in all
// their visits.
constexpr double enough_s = 2e-3;

// Rank 0's account of a visit, by which all ranks go.
struct Verdict {
  bool failed;
  double spent_s;
  double launch_elapsed_s;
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
        random_(pattern_.word(0)),
        started_(station_.clock()) {
    // Ranks that share a core would spin for whole time slices.
    if (!assignment.oversubscribe) lines_.emplace(library.world());
    station_.on_progress = [this] {
      if (station_.clock() - announced_ > assignment_.heartbeat_s) announce(current_);
    };
  }

  void run(std::vector<CaseId> cases) {
    std::vector<double> spent_s(plan_.size());
    for (int round = 0; round < (assignment_.soak_s ? 1 : rounds); ++round) {
      std::vector<CaseId> unfinished;
      for (const CaseId id : shuffled(cases)) {
        const Verdict verdict = visit_together(id, round);
        spent_s[id] += verdict.spent_s;
        if (!verdict.failed && spent_s[id] < enough_s) unfinished.push_back(id);
        if (round > 0 && verdict.launch_elapsed_s > assignment_.time_limit_s.value_or(HUGE_VAL)) {
          return;
        }
      }
      cases = std::move(unfinished);
    }
  }

 private:
  // A benchmark's cases stay together, so that they can share their memory.
  std::vector<CaseId> shuffled(std::vector<CaseId> cases) {
    std::shuffle(cases.begin(), cases.end(), random_);
    std::map<const Benchmark*, std::size_t> turn;
    for (const CaseId id : cases) turn.try_emplace(&plan_.benchmark(id), turn.size());
    std::stable_sort(cases.begin(), cases.end(), [&](CaseId a, CaseId b) {
      return turn[&plan_.benchmark(a)] < turn[&plan_.benchmark(b)];
    });
    return cases;
  }

  void announce(CaseId id) {
    current_ = id;
    announced_ = station_.clock();
    sink_(record::Working{id});
  }

  Verdict visit_together(CaseId id, int round) {
    const Benchmark& benchmark = plan_.benchmark(id);
    if (&benchmark != &plan_.benchmark(current_)) scratch_.release();
    announce(id);
    Team& world = library_.world();
    world.barrier();

    const Case which = plan_.at(id);
    Verdict verdict{};
    if (benchmark.shape == Shape::pair && world.size() > 2) {
      if (const auto pair = library_.pair(static_cast<int>(which.number("peer")))) {
        verdict = visit(id, which, *pair, round);
      }
      library_.rest();
    } else {
      verdict = visit(id, which, world, round);
    }
    verdict.launch_elapsed_s = station_.clock() - started_;
    return world.gather(verdict).front();
  }

  Verdict visit(CaseId id, const Case& which, Team& team, int round) {
    const Benchmark& benchmark = plan_.benchmark(id);
    const auto fail = [&](Status status, const std::string& detail) {
      sink_(record::Failure{assignment_.setup, id, status, detail});
      return Verdict{true, 0, 0};
    };
    const auto report = [&](auto found) {
      found.launch = assignment_.launch;
      found.case_id = id;
      sink_(found);
    };
    try {
      const auto kernel = library_.make_kernel({which, team, scratch_, station_.cache_bytes});
      Batches batches(*kernel, team, benchmark.shape, station_);
      const Pattern pattern = pattern_.derive(id).derive(round);
      if (assignment_.soak_s) {
        report(
            soak(batches, benchmark.transfers(which, team.size()), pattern, *assignment_.soak_s));
        return {};
      }
      const double start = station_.clock();
      record::Visit visit = sample_times(batches, benchmark, pattern);
      const double spent_s = station_.clock() - start;
      visit.working_set_bytes = std::llround(benchmark.footprint(which, station_.cache_bytes));
      if (const auto line_s = lines_ ? lines_->one_way_s(team, station_.clock) : std::nullopt) {
        visit.line_s = round_to_digits(*line_s, 3);
      }
      report(visit);
      if (assignment_.tail && round == 0)
        report(sample_tail(batches, benchmark, pattern.derive(1)));
      return {false, spent_s, 0};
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
  std::mt19937_64 random_;
  Scratch scratch_;
  std::optional<SharedLines> lines_;
  double started_;
  double announced_ = 0;
  CaseId current_ = 0;
};

}  // namespace

void run_rounds(Library& library, Station station, const Plan& plan, std::vector<CaseId> cases,
                const Assignment& assignment, const RecordSink& sink) {
  Rounds(library, std::move(station), plan, assignment, sink).run(std::move(cases));
}

}  // namespace hopmark
