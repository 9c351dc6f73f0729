#include "engine/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>

#include "core/units.hpp"
#include "engine/floor.hpp"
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
    if (!station_.shares_cores) lines_.emplace(library.world());
    station_.on_progress = [this] {
      if (steady_seconds() - announced_ > assignment_.heartbeat_s()) announce(current_);
    };
  }

  void run(std::vector<CaseId> cases) {
    const bool visits_once = assignment_.soak_s || assignment_.counts;
    std::vector<double> spent_s(plan_.size());
    for (int round = 0; !cases.empty(); ++round) {
      std::vector<CaseId> unfinished;
      for (const CaseId id : assignment_.counts ? cases : shuffled(cases)) {
        const Verdict verdict = visit_together(id, round);
        spent_s[id] += verdict.spent_s;
        const int factor = assignment_.stresses(id) ? stress : 1;
        if (!verdict.failed && !visits_once && round + 1 < factor * rounds &&
            spent_s[id] < factor * enough_s) {
          unfinished.push_back(id);
        }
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
    announced_ = steady_seconds();
    sink_(record::Working{id});
  }

  Verdict visit_together(CaseId id, int round) {
    const Benchmark& benchmark = plan_.benchmark(id);
    if (&benchmark != &plan_.benchmark(current_)) scratch_.release();
    phase = "setting up";
    announce(id);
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
    verdict.launch_elapsed_s = station_.clock() - started_;
    return world.gather(verdict).front();
  }

  [[nodiscard]] std::int64_t footprint_of(CaseId id, const Case& which) const {
    return std::llround(plan_.benchmark(id).footprint(which, station_.cache_bytes));
  }

  Verdict visit(CaseId id, const Case& which, Team& team, int round) {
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
      const auto kernel = library_.make_kernel(
          {which, team, scratch_, station_.cache_bytes, station_.shares_cores});
      Batches batches(*kernel, team, which, station_);
      const Pattern pattern = pattern_.derive(id).derive(round);
      const double start = station_.clock();
      double spent_s = 0;
      if (assignment_.soak_s) {
        report(soak(batches, pattern, *assignment_.soak_s));
      } else {
        record::Visit visit = assignment_.counts
                                  ? sample_counted(batches, pattern, *assignment_.counts)
                                  : sample_times(batches, pattern);
        spent_s = station_.clock() - start;
        visit.working_set_bytes = footprint_of(id, which);
        if (const auto line_s = lines_ ? lines_->one_way_s(team, station_.clock) : std::nullopt) {
          visit.line_s = round_to_digits(*line_s, 3);
        }
        report(visit);
        if (assignment_.tail && round == 0) report(sample_tail(batches, pattern.derive(1)));
      }
      phase = "releasing its resources";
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
