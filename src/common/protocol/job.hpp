#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "catalog/plan.hpp"
#include "catalog/selection.hpp"
#include "protocol/scan_task.hpp"

namespace hopmark {

// Repetitions as OSU's flags count them; the engine chooses those that are left out.
struct Counts {
  std::optional<std::int64_t> warm_up;
  std::optional<std::int64_t> timed;
  bool checks_each = false;  // then repeats as many, untimed, and checks every one
};

// A visit has at most 2^max_stage repetitions.
constexpr int max_stage = 21;

// A stressed case gets so many times the visits and the time.
constexpr int stress = 4;

// A launch returns to a case until either is reached. By default, a case that has had the time has
// averaged over as much noise as quick ones do in all their visits.
struct Revisits {
  int most = 3;
  double enough_s = 2e-3;
};

// What a launch is to do with one case.
struct CaseOrder {
  bool is_skipped = false;
  bool is_stressed = false;    // it gets more visits
  std::optional<int> stage{};  // with which its visits may end; none for an audit

  bool operator==(const CaseOrder&) const = default;
};

// Measures the cases of some selections.
struct MeasureTask {
  std::vector<Selection> selections;
  std::vector<std::int64_t> peers{};  // of the plan; empty for the launch to choose them
  std::vector<CaseOrder> orders{};    // by case; those past its end are audited
  bool threads = false;               // measure the cases that need threads, instead of the others
  std::optional<double> time_limit_s{};  // no case is visited a second time after this
  std::optional<double> slice_s{};       // nor a first time after this
  double long_loops_s = 0.5;             // for the audits of all slow cases to share
  bool audits = false;                   // each case in its first visit, though its stage is known
  Revisits revisits{};
  std::string varied_axis{};                // whose values are visited one right after the other
  std::optional<std::string> only_value{};  // of that axis
  bool tail = false;
  std::optional<double> soak_s{};      // check every transfer for this long in each case
  std::vector<std::int64_t> probes{};  // sizes to try for whether a send waits for its receive
  // Visits each case once, in the plan's order. Only a worker on its own does, so it never travels.
  std::optional<Counts> counts{};

  [[nodiscard]] CaseOrder order_of(CaseId id) const {
    return id < orders.size() ? orders[id] : CaseOrder{};
  }
};

// Looks for protocol switches among some sizes of the ping-pong.
struct SearchTask {
  std::int64_t from = 0;
  std::int64_t to = 0;
  std::int64_t probe_to = 0;         // how far to go for a rendezvous, if there is none up to `to`
  std::optional<double> least_step;  // none to time nothing
  Settings settings{};               // of the other axes

  // Its largest case.
  [[nodiscard]] Selection selection() const {
    Settings all{{axis::size, std::to_string(to)}, {axis::peer, "1"}};
    all.insert(settings.begin(), settings.end());
    return {"p2p.pingpong", all};
  }
};

// A launch's place among those that stay alive together, and take turns.
struct Membership {
  std::uint64_t group = 0;  // tells them from all others on their nodes
  int place = 0;            // 0 leads
  int launches = 1;
  bool is_forced = false;  // they take turns even where that favours one
};

// What one launch of a worker is to do. It travels as one word of the worker's command line:
// hosts need not share files, and not every launcher forwards standard input.
struct Job {
  std::variant<MeasureTask, SearchTask, ScanTask> task;
  std::uint64_t seed = 0;
  std::size_t launch = 0;
  std::size_t setup = 0;
  std::size_t round = 0;  // the variants of one round visit their cases in the same order
  bool oversubscribe = false;
  bool pin = false;          // the launcher binds nothing; ranks pick a core each
  bool spans_hosts = false;  // so they pick cores near the network card
  std::optional<double> timeout_s{};
  Words variables{};  // the names of those that the results say are set
  std::optional<Membership> membership{};

  // How long a case may show no progress.
  [[nodiscard]] double timeout_for(const Case& which) const;
};

constexpr std::string_view job_option = "--job=";

// Has an MPI worker print its library's tuning variables; it needs no launcher.
constexpr std::string_view variables_option = "--variables";

// Has the simulated worker print the hosts of its platform, each after this word and a blank.
constexpr std::string_view hosts_option = "--platform-hosts";

std::string encode(const Job& job);
Job decode_job(std::string_view word);

// Gives the records of the plan's cases and sections.
void describe_plan(const Plan& plan, const RecordSink& sink);

}  // namespace hopmark
