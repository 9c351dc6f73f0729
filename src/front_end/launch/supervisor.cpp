#include "launch/supervisor.hpp"
#include "catalog/gpu_advice.hpp"

#include <fmt/format.h>

#include <deque>
#include <set>
#include <thread>
#include <utility>

#include <cmath>
#include "base/clock.hpp"
#include "launch/child.hpp"
#include "launch/host_check.hpp"
#include "launch/interrupt.hpp"
#include "launch/slurm.hpp"
#include "launch/transcript.hpp"
#include "protocol/wire.hpp"
#include "store/decode.hpp"

namespace hopmark {
namespace {

using Kind = LaunchOutcome::Kind;

constexpr double finalizing_s = 2;
constexpr double starting_s = 2;
constexpr double dying_s = 10;
constexpr double glance_s = 0.1;

Words command_of(const Setup& setup, Job job) {
  job.pin = setup.pins;
  job.spans_hosts = setup.hosts.size() > 1;
  for (const auto& [name, value] : setup.record.environment) {
    const bool is_for_launcher = name.starts_with("HYDRA_") || name.starts_with("I_MPI_HYDRA_") ||
                                 name.find("_MCA_") != std::string::npos;
    if (!is_for_launcher) job.variables.push_back(name);
  }
  Words words = setup.launcher;
  append(words, setup.worker_command);
  words.push_back(encode(job));
  return words;
}

// Workers that have hung once after their last record. They tend to do so every time.
std::set<std::string> stuck_finalizing;

bool has_any(std::string_view line, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return line.find(part) != std::string_view::npos; });
}

// Hydra would wait for ever for a rank that ssh or a shell has given up on.
bool tells_of_failed_start(std::string_view line, const std::string& worker) {
  return line.starts_with("ssh: ") ||
         has_any(line, {"Host key verification failed", ": Permission denied ("}) ||
         (has_any(line, {worker}) &&
          has_any(line, {"not found", "No such file", "Permission denied", "error while loading"}));
}

// Open MPI's launcher takes seconds to end after that, which a short timeout would call a hang.
bool tells_of_death(std::string_view line) {
  return has_any(line, {"*** Process received signal ***"});
}

// At a job's time limit Slurm ends the ranks a moment before it tells the front end.
bool is_ended_from_outside() {
  const double until = steady_seconds() + (slurm::is_in_allocation() ? 2 : 0);
  while (!is_interrupted() && steady_seconds() < until)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  return is_interrupted();
}

class Supervisor {
 public:
  Supervisor(const Setup& setup, const Job& job, const Deadlines& deadlines, const RecordSink& sink)
      : worker_(setup.worker.program),
        redactor_(setup.redactor),
        deadlines_(deadlines),
        sink_(sink),
        hosts_(setup.shares),
        child_(command_of(setup, job), setup.environment) {
    allow(deadlines.start_s);
  }

  [[nodiscard]] const Child& child() const { return child_; }
  [[nodiscard]] bool is_running() const { return is_running_; }
  [[nodiscard]] bool has_begun_a_case() const { return outcome_.last_case.has_value(); }
  // When its library had started; infinite until then.
  [[nodiscard]] double up_at() const { return up_at_; }
  // Whether it is failing, so that the launches which wait for it are not to blame.
  [[nodiscard]] bool holds_others_up() const { return is_running_ && (is_stopping_ || is_dying_); }
  [[nodiscard]] double due() const { return is_running_ && !is_stopping_ ? due_ : HUGE_VAL; }

  void read() {
    is_running_ = child_.read(0, [this](std::string_view line) { take_line(line); });
  }
  void postpone(double seconds) { due_ += seconds; }
  void give_up(const std::string& why_no_turns) {
    is_unwanted_ = true;
    if (outcome_.why_no_turns.empty()) outcome_.why_no_turns = why_no_turns;
  }

  // Ends the launch if that is asked for, or if it is overdue.
  void watch(double now, bool may_blame) {
    if (is_stopping_ || !is_running_) return;
    // The budget ends a case only once it shows progress, lest a hang pass for a short run.
    const bool is_spent = (outcome_.last_case ? progressed_at_ : now) > deadlines_.stop_at;
    const bool is_asked = is_interrupted() || is_spent || is_unwanted_;
    if (is_asked) asked_at_ = std::min(asked_at_, now);
    // Ranks that are killed within MPI_Init leave files in /dev/shm, so they may finish that first.
    const bool may_stop = up_at_ < now || now > std::min(asked_at_ + starting_s, due_);
    if (!verdict_ && is_asked && may_stop) {
      stop(Kind::stopped);
    } else if (now > due_ && may_blame) {
      stop(Kind::hung);
    }
  }

  LaunchOutcome finish() { return conclude(child_.exit_status()); }

 private:
  void allow(double seconds) {
    allowed_s_ = seconds;
    due_ = steady_seconds() + seconds;
  }

  void stop(Kind reason) {
    if (verdict_ == Kind::finished) {
      stuck_finalizing.insert(worker_);
      outcome_.notes.emplace_back(
          "the library hung while finalizing and was ended; the results are still valid");
    }
    verdict_ = verdict_.value_or(reason);
    is_stopping_ = true;
    child_.stop();
  }

  void take_line(std::string_view line) {
    // What a launcher says of being stopped is no news.
    if (is_stopping_) return;
    if (const auto stall = line.find(stall_mark); stall != std::string_view::npos) {
      phase_ = line.substr(stall + stall_mark.size());
    } else if (has_any(line, {gpu_fault_mark}) && !WireReader::is_marked(line)) {
      outcome_.has_gpu_fault = true;
      allow(finalizing_s);
    } else if (!WireReader::is_marked(line)) {
      transcript_.add(redactor_.scrubbed(std::string(line)));
      if (!outcome_.last_case && tells_of_failed_start(line, worker_)) allow(finalizing_s);
      if (slurm::says_job_is_over(line)) {
        outcome_.notes.emplace_back("the Slurm job's time is over");
        interrupt();
      }
      if (!verdict_ && tells_of_death(line)) {
        is_dying_ = true;
        allow(dying_s);
      }
    } else if (const auto json = wire_.read(line); json && !verdict_) {
      take(decode(*json));
    }
  }

  void take(const Record& record) {
    if (const auto* rank = std::get_if<record::Rank>(&record)) hosts_.take(*rank);
    if (const auto* launch = std::get_if<record::Launch>(&record)) version_ = launch->version;
    if (const auto* refusal = std::get_if<record::Refusal>(&record)) {
      verdict_ = Kind::refused;
      outcome_.detail = refusal->reason;
      allow(finalizing_s);
    } else if (std::holds_alternative<record::End>(record)) {
      verdict_ = Kind::finished;
      allow(stuck_finalizing.contains(worker_) ? glance_s : finalizing_s);
    } else if (const auto* note = std::get_if<record::Note>(&record)) {
      outcome_.notes.push_back(note->text);
    } else if (const auto* obstacle = std::get_if<record::NoTurns>(&record)) {
      outcome_.why_no_turns = obstacle->reason;
    } else if (std::holds_alternative<record::Waiting>(record)) {
      note_progress();
    } else {
      sink_(record);
    }
    if (const auto* working = std::get_if<record::Working>(&record)) {
      outcome_.last_case = working->case_id;
      note_progress();
    }
  }

  void note_progress() {
    phase_.clear();
    progressed_at_ = steady_seconds();
    up_at_ = std::min(up_at_, progressed_at_);
    allow(outcome_.last_case ? deadlines_.progress_s(*outcome_.last_case) : deadlines_.start_s);
  }

  LaunchOutcome conclude(int status) {
    if (!verdict_ && is_ended_from_outside()) verdict_ = Kind::stopped;
    outcome_.kind = verdict_.value_or(Kind::died);
    const std::string said = transcript_.is_empty() ? "" : "\n" + transcript_.text();
    if (outcome_.has_gpu_fault) {
      outcome_.detail =
          fmt::format("{}. If all calls fail so: {}", gpu_fault_mark, how_to_enable_gpus(version_));
    } else if (outcome_.kind == Kind::hung) {
      outcome_.detail = fmt::format("no progress for {:.3g} s{}{}", allowed_s_, phase_, said);
    } else if (outcome_.kind == Kind::died) {
      outcome_.detail =
          fmt::format("{}, and the launcher ended with status {}{}",
                      outcome_.last_case ? "a rank died" : "no rank reported", status, said);
    } else if (outcome_.kind == Kind::finished && status != 0 && !is_stopping_) {
      outcome_.notes.push_back(
          fmt::format("the launcher ended with status {} after the last measurement; the results "
                      "are still valid{}",
                      status, said));
    } else if (outcome_.kind == Kind::finished && !said.empty()) {
      outcome_.notes.push_back("the library or its launcher said:" + said);
    }
    if (wire_.lost() > 0) {
      outcome_.notes.emplace_back(
          "the launcher garbled some lines of the worker's output, and they were not used");
    }
    return outcome_;
  }

  std::string worker_;
  const Redactor& redactor_;
  const Deadlines& deadlines_;
  const RecordSink& sink_;
  HostCheck hosts_;
  Child child_;
  WireReader wire_;
  Transcript transcript_;
  LaunchOutcome outcome_;
  std::optional<Kind> verdict_;
  std::string version_;
  std::string phase_;  // " while timing"
  bool is_running_ = true;
  bool is_unwanted_ = false;
  bool is_stopping_ = false;
  bool is_dying_ = false;
  double up_at_ = HUGE_VAL;
  double allowed_s_ = 0;
  double due_ = 0;
  double progressed_at_ = 0;
  double asked_at_ = HUGE_VAL;  // to stop, before the ranks had started
};

// Ranks that wait to meet the others would wait for ever.
void watch_meeting(std::deque<Supervisor>& launches, double started_at, double patience_s) {
  if (std::ranges::any_of(launches, &Supervisor::has_begun_a_case)) return;
  const double first_up_at = std::ranges::min_element(launches, {}, &Supervisor::up_at)->up_at();
  // On a large machine, the others may take as long again as the first, and then some.
  const double late_at = first_up_at + 2 * (first_up_at - started_at) + patience_s;
  const bool is_late = steady_seconds() > late_at;
  if (!is_late && std::ranges::all_of(launches, &Supervisor::is_running)) return;
  const auto starts_late = [&](const Supervisor& each) { return each.up_at() > late_at; };
  const bool are_all_up = std::ranges::none_of(launches, starts_late);
  for (Supervisor& launch : launches) {
    const char* why = starts_late(launch) ? late_start : "";
    launch.give_up(!is_late ? "" : are_all_up ? "their ranks are not on the same nodes" : why);
  }
}

// Ranks of one launch spin while those of another die one by one. So only the launch that has been
// silent for longest can be blamed, and none while another is failing.
void watch_all(std::deque<Supervisor>& launches, double now, double since_last_look_s) {
  const bool is_held_up = std::ranges::any_of(launches, &Supervisor::holds_others_up);
  const Supervisor* most_overdue = &*std::ranges::min_element(launches, {}, &Supervisor::due);
  for (Supervisor& launch : launches) {
    // Time in which this process was suspended, or held up by its disk, is not the ranks'.
    launch.postpone(is_held_up && !launch.holds_others_up()
                        ? since_last_look_s
                        : std::max(0.0, since_last_look_s - 2 * glance_s));
    launch.watch(now, launch.holds_others_up() || (!is_held_up && &launch == most_overdue));
  }
}

}  // namespace

double start_timeout_s(const Job& job) {
  constexpr double default_s = 60;
  constexpr double least_s = 10;
  return std::max(job.timeout_s.value_or(default_s), least_s);
}

LaunchOutcome supervise(const Setup& setup, const Job& job, const Deadlines& deadlines,
                        const RecordSink& sink) {
  return supervise_together({{setup, job, deadlines, sink}}).front();
}

std::vector<LaunchOutcome> supervise_together(const std::vector<Order>& orders) {
  constexpr double usual_patience_s = 3;
  const Job& job = orders.front().job;
  const double patience_s =
      job.membership && job.membership->is_forced ? start_timeout_s(job) : usual_patience_s;
  const double started_at = steady_seconds();
  std::deque<Supervisor> launches;
  std::vector<const Child*> children;
  children.reserve(orders.size());
  for (const auto& [setup, its_job, deadlines, sink] : orders)
    children.push_back(&launches.emplace_back(setup, its_job, deadlines, sink).child());

  for (double looked_at = started_at; std::ranges::any_of(launches, &Supervisor::is_running);) {
    Child::await_output(children, glance_s);
    for (Supervisor& launch : launches) launch.read();
    if (launches.size() > 1) watch_meeting(launches, started_at, patience_s);
    const double now = steady_seconds();
    watch_all(launches, now, now - std::exchange(looked_at, now));
  }
  std::vector<LaunchOutcome> outcomes;
  outcomes.reserve(launches.size());
  for (Supervisor& launch : launches) outcomes.push_back(launch.finish());
  return outcomes;
}

}  // namespace hopmark
