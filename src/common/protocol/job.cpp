#include "protocol/job.hpp"

#include <boost/algorithm/hex.hpp>

#include "base/error.hpp"
#include "protocol/json.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    if (!in.is_null()) value = in.get<T>();
  }
};

namespace hopmark {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Selection, benchmark, settings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Revisits, most, enough_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Membership, group, place, launches, is_forced)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasureTask, selections, peers, threads, time_limit_s, slice_s,
                                   long_loops_s, audits, revisits, varied_axis, only_value, tail,
                                   soak_s, probes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchTask, from, to, probe_to, least_step, settings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScanTask::Step, pairs, is_alone)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScanTask, listed, first_pairing, end_pairing, without, at_once,
                                   size, coordinator, memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, seed, launch, setup, round, oversubscribe, pin, spans_hosts,
                                   timeout_s, variables, membership)

namespace {

constexpr std::array task_keys{"measure", "search", "scan"};

// One letter to a case keeps the largest plan below Linux's limit on one argument. No shell gives
// these a meaning.
constexpr std::string_view order_letters =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr char skipped_letter = '_';
static_assert(max_stage + 2 <= order_letters.size() / 2);

char letter_of(const CaseOrder& order) {
  const int index = 2 * (order.stage.value_or(-1) + 1) + (order.is_stressed ? 1 : 0);
  return order.is_skipped ? skipped_letter : order_letters.at(static_cast<std::size_t>(index));
}

CaseOrder order_in(char letter) {
  if (letter == skipped_letter) return {.is_skipped = true};
  const auto index = static_cast<int>(order_letters.find(letter));
  return {false, index % 2 == 1, index < 2 ? std::nullopt : std::optional(index / 2 - 1)};
}

}  // namespace

std::string encode(const Job& job) {
  nlohmann::json object = job;
  object["hopmark"] = HOPMARK_VERSION;
  std::visit([&](const auto& task) { object[task_keys.at(job.task.index())] = task; }, job.task);
  // Hexadecimal survives launchers that pass their arguments through a shell.
  std::string word = std::string(job_option) + boost::algorithm::hex(object.dump()) + ".";
  if (const auto* measure = std::get_if<MeasureTask>(&job.task))
    std::ranges::transform(measure->orders, std::back_inserter(word), letter_of);
  return word;
}

Job decode_job(std::string_view word) {
  const Words parts = split(word.substr(job_option.size()), '.');
  const auto object = nlohmann::json::parse(boost::algorithm::unhex(parts.front()));
  if (object.at("hopmark") != HOPMARK_VERSION) {
    throw UserError("the worker is from hopmark " HOPMARK_VERSION " and the front end from " +
                    object.at("hopmark").dump() + ". Install one version on all hosts.");
  }
  auto job = object.get<Job>();
  if (object.contains("search")) job.task = object["search"].get<SearchTask>();
  if (object.contains("scan")) job.task = object["scan"].get<ScanTask>();
  if (auto* measure = std::get_if<MeasureTask>(&job.task)) {
    object.at("measure").get_to(*measure);
    std::ranges::transform(parts.at(1), std::back_inserter(measure->orders), order_in);
  }
  return job;
}

void describe_plan(const Plan& plan, const RecordSink& sink) {
  for (CaseId id = 0; id < plan.size(); ++id) {
    Case which = plan.at(id);
    sink(record::Planned{id, std::move(which.benchmark), std::move(which.axes)});
  }
  for (std::size_t index = 0; index < plan.selections().size(); ++index) {
    sink(record::Section{plan.selections()[index].title, plan.cases_of(index)});
  }
}

// One repetition cannot be observed from outside, so the default allows for a very slow link.
double Job::timeout_for(const Case& which) const {
  constexpr double base_s = 10;
  constexpr double slowest_bytes_per_s = 1e6;
  constexpr double slowest_operation_s = 1e-3;
  const Benchmark& benchmark = *find_benchmark(which.benchmark);
  const double bytes =
      benchmark.transfers(which) * static_cast<double>(which.number_or(axis::size, 0));
  return timeout_s.value_or(base_s + bytes / slowest_bytes_per_s +
                            static_cast<double>(benchmark.burst(which) - 1) * slowest_operation_s);
}

}  // namespace hopmark
