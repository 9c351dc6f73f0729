#include "commands/scan/launcher.hpp"

#include <fmt/format.h>
#include <cmath>

#include "base/error.hpp"
#include "catalog/memory.hpp"
#include "commands/scan/network.hpp"

namespace hopmark {

bool ScanLauncher::work_off_agenda(std::size_t at_once, const std::string& activity,
                                   ContentionTest* contention) {
  using Kind = LaunchOutcome::Kind;
  for (int fruitless = 0; !agenda_.is_done();) {
    has_begun_ = has_measured_ = false;
    const LaunchOutcome outcome =
        launch(at_once, [&](const Record& record) { take(record, activity, contention); });
    if (outcome.kind == Kind::stopped) return false;
    if (outcome.kind == Kind::refused) throw UserError(outcome.detail);
    close_launch(outcome);

    const bool has_started = so_far() != nullptr;
    const bool is_fruitful =
        has_measured_ || (outcome.has_failed() ? has_begun_ : !has_begun_ && has_started);
    fruitless = is_fruitful ? 0 : fruitless + 1;
    // The ranks came up, but did not all reach the coordinator. Another may have better links.
    const bool missed_ranks = outcome.last_case && !is_fruitful;
    if (missed_ranks) coordinator_ = (coordinator_ + 1) % setup_.ranks.value_or(2);
    if (fruitless == (missed_ranks || has_started ? most_fruitless_launches : 1)) {
      leave_out_a_host(diagnose_start(setup_, outcome));
      fruitless = coordinator_ = 0;
    }
  }
  return true;
}

void ScanLauncher::take(const Record& record, const std::string& activity,
                        ContentionTest* contention) {
  if (const auto* working = std::get_if<record::Working>(&record)) {
    if (!working->count) return;
    has_begun_ = true;
    if (contention != nullptr) contention->note_turn(*working->count);
    agenda_.begin_turn(working->case_id, working->first.value(), *working->count);
    if (progress_.is_due()) progress_.show(agenda_.share_done(), activity);
    return;
  }
  journal_.add(record);
  if (const auto* rank = std::get_if<record::Rank>(&record)) take_rank(*rank);
  if (const auto* link = std::get_if<record::Link>(&record)) {
    has_measured_ = true;
    if (contention != nullptr) contention->add(*link);
    agenda_.note_measured(pair_of(link->a, link->b));
  }
}

LaunchOutcome ScanLauncher::launch(std::size_t at_once, const RecordSink& sink) {
  ScanTask task{.at_once = at_once,
                .size = scan_.size.value(),
                .coordinator = coordinator_,
                .memory = scan_.memory.value_or(host_memory)};
  // A host that hangs with everyone would cost a timeout for each of its links.
  for (const auto& [host, status] :
       so_far() != nullptr ? failing_hosts(*so_far()) : std::map<std::size_t, Status>()) {
    if (status != Status::wrong) task.without.push_back(static_cast<std::uint32_t>(host));
  }
  Job job = job_for(options_.measure, agenda_.begin_launch(task));
  job.launch = journal_.results().launches.size();
  // A pair's 16 large messages may crawl at 1 MB/s.
  const double timeout_s = job.timeout_s.value_or(10 + 16e-6 * static_cast<double>(task.size));
  ranks_.clear();
  LaunchOutcome outcome = supervise(
      setup_, job, {start_timeout_s(job), [&](CaseId) { return timeout_s; }, HUGE_VAL}, sink);
  for (const std::string& note : outcome.notes) journal_.note(note);
  return outcome;
}

void ScanLauncher::close_launch(const LaunchOutcome& outcome) {
  if (!outcome.has_failed()) return void(agenda_.end_launch(Agenda::Ending::finished, 0));
  failed_launches_.add(outcome, agenda_.open());
  const auto ending =
      outcome.status() == Status::hang ? Agenda::Ending::hung : Agenda::Ending::died;
  for (const auto& [a, b] : agenda_.end_launch(ending, hosts_.number_of_rank(coordinator_))) {
    journal_.add(
        record::Link{.a = a, .b = b, .status = outcome.status(), .detail = outcome.detail});
  }
}

// The others can still be measured, unless they have been numbered with it.
void ScanLauncher::leave_out_a_host(const FailedStart& start) {
  if (!start.host_failure || so_far() != nullptr || options_.launch.ranks)
    throw UserError(start.why);
  journal_.note(fmt::format("{} does not start with {}, so the scan goes on without it",
                            setup_.worker.library, start.host_failure->host));
  setup_ = hosts_.leave_out(*start.host_failure, setup_, options_.launch,
                            options_.measure.oversubscribe);
}

// The hosts are known once the last rank has reported.
void ScanLauncher::take_rank(const record::Rank& rank) {
  // All pairs of 14,000 hosts; the front end needs about 60 bytes for each.
  constexpr std::size_t most_links = 100'000'000;
  ranks_.push_back(rank);
  if (std::ssize(ranks_) < journal_.results().launches.back().ranks) return;
  hosts_.take_ranks(ranks_);
  const Words names = hosts_.names();
  if (so_far() != nullptr) {
    if (names == so_far()->header.hosts) return;
    throw UserError(
        "the launcher chose other hosts than before. Name them, or run the scan in an allocation.");
  }
  agenda_.meet(hosts_.present(), options_.measure.seed);
  if (agenda_.pairings() * names.size() / 2 > most_links) {
    throw UserError(fmt::format(
        "{} hosts have more links than the limit of {}. Measure some of them with --sample.",
        names.size(), most_links));
  }
  journal_.add(record::Scan{names, scan_.size.value(), agenda_.pairings(), scan_.threshold,
                            names.size() - hosts_.present(), scan_.memory});
  for (const record::Link& link : hosts_.failed_links(setup_)) journal_.add(link);
}

}  // namespace hopmark
