#include "scan/survey.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/network.hpp"
#include "core/error.hpp"
#include "core/units.hpp"
#include "launch/failed_start.hpp"
#include "launch/interrupt.hpp"
#include "run/preparation.hpp"
#include "scan/agenda.hpp"
#include "scan/contention.hpp"
#include "scan/mishaps.hpp"

namespace hopmark {
namespace {

using Kind = LaunchOutcome::Kind;

constexpr std::int64_t default_size = mebi;
// Bytes cost a simulation real time, and make it no more exact.
constexpr std::int64_t simulated_size = 64 * kibi;
constexpr int most_second_looks = 12;
constexpr std::size_t pilot_rounds = 4;
constexpr int most_pilots = 4;
// All pairs of 14,000 hosts; the front end needs about 60 bytes for each.
constexpr std::size_t most_links = 100'000'000;

class Scanner {
 public:
  Scanner(const RunOptions& options, const ScanOptions& scan, Setup setup, Journal& journal,
          Progress& progress)
      : options_(options),
        scan_(scan),
        setup_(std::move(setup)),
        journal_(journal),
        progress_(progress),
        agenda_(scan.sample.value_or(max_hosts)) {}

  void run() {
    journal_.add(setup_.record);
    for (const std::string& note : setup_.notes) journal_.note(note);
    bool is_whole = (at_once_ > 0 || choose_at_once()) && work_off_agenda();
    for (int look = 0; is_whole && look < most_second_looks; ++look) {
      const std::vector<HostPair> wanted = Network(journal_.results().scan.value()).wanted();
      if (wanted.empty()) break;
      activity_ = "measuring suspects alone";
      agenda_.add(wanted, true);
      is_whole = work_off_agenda();
    }
    if (const auto& scan = results().scan) {
      for (const record::Mishap& mishap : mishaps_.unexplained(*scan)) journal_.add(mishap);
    }
    journal_.end(is_whole ? counted(agenda_.rounds(), "round is", "rounds are") + " done"
                          : "it was interrupted",
                 is_whole);
  }

 private:
  [[nodiscard]] const Results& results() const { return journal_.results(); }

  // Repeats the first rounds with fewer pairs at once, until they no longer slow each other.
  bool choose_at_once() {
    agenda_.pause_after(pilot_rounds);
    for (int pilot = 0; pilot < most_pilots; ++pilot) {
      contention_.emplace();
      if (!work_off_agenda()) return false;
      agenda_.add(contention_->controls(), true);
      if (!work_off_agenda()) return false;
      const std::optional<std::size_t> fewer = contention_->fewer_at_once();
      if (!fewer) break;
      at_once_ = *fewer;
      agenda_.restart_rounds();
    }
    contention_.reset();
    agenda_.pause_after(SIZE_MAX);
    if (at_once_ > 0) {
      journal_.note(fmt::format(
          "pairs at work together slow each other, so the scan goes on with --at-once {}",
          at_once_));
    }
    return true;
  }

  // Returns false if it is interrupted.
  bool work_off_agenda() {
    for (int fruitless = 0; !agenda_.is_done();) {
      has_begun_ = has_measured_ = false;
      const LaunchOutcome outcome = launch();
      if (outcome.kind == Kind::stopped) return false;
      if (outcome.kind == Kind::refused) throw UserError(outcome.detail);
      close_launch(outcome);
      const bool is_fruitful =
          has_measured_ ||
          (outcome.kind == Kind::finished ? !has_begun_ && results().scan : has_begun_);
      fruitless = is_fruitful ? 0 : fruitless + 1;
      // The ranks came up, but did not all reach the coordinator. Another may have better links.
      const bool missed_roll_call = outcome.last_case && !is_fruitful;
      if (missed_roll_call) coordinator_ = (coordinator_ + 1) % setup_.ranks.value_or(2);
      if (fruitless == (missed_roll_call || results().scan ? most_fruitless_launches : 1)) {
        leave_out_a_host(diagnose_start(setup_, outcome));
        fruitless = coordinator_ = 0;
      }
    }
    return true;
  }

  void close_launch(const LaunchOutcome& outcome) {
    if (outcome.kind == Kind::finished)
      return void(agenda_.end_launch(Agenda::Ending::finished, 0));
    mishaps_.add(outcome, agenda_.open());
    const Agenda::Ending ending =
        outcome.kind == Kind::hung ? Agenda::Ending::hung : Agenda::Ending::died;
    for (const auto& [a, b] : agenda_.end_launch(ending, host_of_rank(coordinator_)))
      add_failure(a, b, outcome);
  }

  void add_failure(std::size_t a, std::size_t b, const LaunchOutcome& outcome) {
    journal_.add(
        record::Link{.a = a, .b = b, .status = outcome.status(), .detail = outcome.detail});
  }

  [[nodiscard]] std::size_t host_of_rank(int rank) const {
    return static_cast<std::size_t>(std::ranges::find(endpoints_, rank, &Endpoint::rank) -
                                    endpoints_.begin());
  }

  // The others can still be measured, unless they have been numbered with it.
  void leave_out_a_host(const FailedStart& start) {
    if (!start.estrangement || results().scan || options_.launch.ranks) throw UserError(start.why);
    absent_.push_back(*start.estrangement);
    absent_.back().outcome.detail =
        "the library does not start on both: " + absent_.back().outcome.detail;
    journal_.note(fmt::format("{} does not start with {}, so the scan goes on without it",
                              setup_.worker.library, absent_.back().host));
    LaunchOptions launch = options_.launch;
    launch.hosts = setup_.hosts;
    std::erase(launch.hosts, absent_.back().host);
    setup_ = make_setup(setup_.worker, launch, options_.measure.oversubscribe, 0);
  }

  // By the name that the user gave it.
  [[nodiscard]] std::size_t number_of(const std::string& host) const {
    const auto absent = std::ranges::find(absent_, host, &Estrangement::host);
    if (absent != absent_.end())
      return endpoints_.size() + static_cast<std::size_t>(absent - absent_.begin());
    return host_of_rank(
        static_cast<int>(std::ranges::find(setup_.hosts, host) - setup_.hosts.begin()));
  }

  // A host that hangs with everyone would cost a timeout for each of its links.
  [[nodiscard]] std::vector<std::uint32_t> hosts_given_up() const {
    std::vector<std::uint32_t> hosts;
    if (!results().scan) return hosts;
    for (const Culprit& failure : failures_in(*results().scan)) {
      if (failure.hosts.size() == 1 && failure.status != Status::wrong)
        hosts.push_back(static_cast<std::uint32_t>(failure.hosts[0]));
    }
    std::ranges::sort(hosts);
    return hosts;
  }

  LaunchOutcome launch() {
    Assignment assignment = assignment_for(options_.measure, {});
    assignment.launch = results().launches.size();
    assignment.scan = agenda_.begin_launch({.without = hosts_given_up(),
                                            .at_once = at_once_,
                                            .size = scan_.size.value(),
                                            .coordinator = coordinator_});
    // A pair's 16 large messages may crawl at 1 MB/s.
    const double timeout_s =
        assignment.timeout_s.value_or(10 + 16e-6 * static_cast<double>(*scan_.size));
    ranks_.clear();
    LaunchOutcome outcome =
        supervise(setup_, assignment,
                  {start_timeout_s(assignment), [&](CaseId) { return timeout_s; }, HUGE_VAL},
                  [this](const Record& record) { take(record); });
    for (const std::string& note : outcome.notes) journal_.note(note);
    return outcome;
  }

  void take(const Record& record) {
    if (const auto* working = std::get_if<record::Working>(&record)) {
      if (!working->count) return;
      has_begun_ = true;
      if (contention_) contention_->note_turn(*working->count);
      agenda_.begin_turn(working->case_id, working->first.value(), *working->count);
      if (progress_.is_due()) progress_.show(agenda_.share_done(), activity_);
      return;
    }
    journal_.add(record);
    if (const auto* link = std::get_if<record::Link>(&record)) {
      has_measured_ = true;
      if (contention_) contention_->add(*link);
      agenda_.note_measured(pair_of(link->a, link->b));
    } else if (const auto* rank = std::get_if<record::Rank>(&record)) {
      ranks_.push_back(*rank);
      if (std::ssize(ranks_) == results().launches.back().ranks) adopt_hosts();
    }
  }

  void adopt_hosts() {
    Words hosts;
    endpoints_ = endpoints_of(ranks_);
    for (const Endpoint& endpoint : endpoints_) hosts.push_back(endpoint.name);
    for (const Estrangement& each : absent_) hosts.push_back(each.host);
    if (const auto& known = results().scan) {
      if (hosts == known->header.hosts) return;
      throw UserError(
          "the launcher chose other hosts than before. Name them, or run the scan in an "
          "allocation.");
    }
    if (endpoints_.size() < setup_.hosts.size() ||
        (setup_.hosts.size() > 1 && hosts.front().find(':') != std::string::npos)) {
      journal_.note(
          "some of the hosts that were named are one and the same, or have the same name");
    }
    agenda_.meet(endpoints_.size(), options_.measure.seed);
    if (agenda_.rounds() * hosts.size() / 2 > most_links) {
      throw UserError(fmt::format(
          "{} hosts have more links than the limit of {}. Bound the rounds with --sample.",
          hosts.size(), most_links));
    }
    journal_.add(record::Scan{std::move(hosts), scan_.size.value(), agenda_.rounds(),
                              options_.threshold, absent_.size()});
    for (const Estrangement& each : absent_) {
      for (const std::string& other : each.others)
        add_failure(number_of(other), number_of(each.host), each.outcome);
    }
  }

  const RunOptions& options_;
  const ScanOptions& scan_;
  Setup setup_;
  Journal& journal_;
  Progress& progress_;
  Agenda agenda_;
  std::string activity_ = "measuring links";
  int coordinator_ = 0;
  std::size_t at_once_ = scan_.at_once.value_or(0);
  std::optional<ContentionTest> contention_;
  Mishaps mishaps_;
  std::vector<Endpoint> endpoints_;
  std::vector<Estrangement> absent_;

  // Of the launch under way.
  std::vector<record::Rank> ranks_;
  bool has_begun_ = false;
  bool has_measured_ = false;
};

}  // namespace

Execution scan_hosts(RunOptions options, const ScanOptions& scan,
                     const Installation& installation) {
  options.launch.on_every_host = true;
  options.measure.request = {
      {"p2p.pingpong"}, {std::to_string(scan.size.value_or(default_size))}, {"peer=1"}};
  const Setup setup = prepare_run(options, installation).setups.front();
  ScanOptions sized = scan;
  sized.size = scan.size.value_or(setup.worker.is_simulated() ? simulated_size : default_size);
  return record_run(options, [&](Journal& journal, Progress& progress) {
    Scanner(options, sized, setup, journal, progress).run();
  });
}

}  // namespace hopmark
