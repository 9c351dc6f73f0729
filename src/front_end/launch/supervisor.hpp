#pragma once

#include <functional>
#include <optional>
#include <string>

#include "launch/setup.hpp"
#include "protocol/job.hpp"
#include "protocol/records.hpp"

namespace hopmark {

struct Deadlines {
  double start_s;
  std::function<double(CaseId)> progress_s;
  double stop_at;  // on the steady clock
};

// How a launch ended. All its processes are gone by then.
struct LaunchOutcome {
  enum class Kind {
    finished,  // all its records came
    refused,   // the worker found that it cannot measure
    hung,
    died,
    stopped,  // by an interrupt or the budget, or for the sake of another launch
  };

  Kind kind = Kind::died;
  std::optional<CaseId> last_case;  // none if no case was started
  std::string detail;               // for a refusal, a hang or a death
  Words notes;
  bool has_gpu_fault = false;
  std::string why_no_turns{};  // empty unless something kept it from taking turns

  [[nodiscard]] bool has_failed() const { return kind == Kind::hung || kind == Kind::died; }
  // Of one that has.
  [[nodiscard]] Status status() const {
    if (has_gpu_fault) return Status::unsupported;
    return kind == Kind::hung ? Status::hang : Status::crash;
  }
};

// So many launches in a row may measure nothing before a set-up that has worked is given up.
constexpr int most_fruitless_launches = 3;

// How long the ranks may take to start.
double start_timeout_s(const Job& job);

// Runs one launch and hands its records to `sink`, all but the last.
LaunchOutcome supervise(const Setup& setup, const Job& job, const Deadlines& deadlines,
                        const RecordSink& sink);

constexpr auto late_start = "one does not start while another is running";

struct Order {
  const Setup& setup;
  Job job;
  Deadlines deadlines;
  RecordSink sink;
};

// The same for launches that take turns. It starts them in the order given.
std::vector<LaunchOutcome> supervise_together(const std::vector<Order>& orders);

}  // namespace hopmark
