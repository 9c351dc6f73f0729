#pragma once

#include <array>
#include <string_view>

#include <boost/preprocessor.hpp>
#include "protocol/records.hpp"

// The names that records have in JSON.
namespace hopmark::record {

constexpr std::array<std::string_view, 5> status_names{"ok", "wrong", "hang", "crash",
                                                       "unsupported"};

// In the order of Record's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Record>> type_names{
    "run",     "setup",   "case",   "section", "launch",  "rank",    "visit",   "tail", "soak",
    "failure", "note",    "end",    "search",  "probe",   "lever",   "scan",    "link", "mishap",
    "working", "suspect", "stages", "refusal", "profile", "calls",   "traffic", "like", "weight",
    "process", "tuning",  "rule",   "trial",   "waiting", "no_turns"};

constexpr const char* key_of(const char* member) {
  return std::string_view(member) == "case_id" ? "case" : member;
}

// Each record's keys are listed once, for both writing and reading. They are its members' names.
#define HOPMARK_KEY(unused, held, member) field(key_of(BOOST_PP_STRINGIZE(member)), (held).member);
#define HOPMARK_KEYS(Type, ...)                                                             \
  template <class R>                                                                        \
  std::enable_if_t<std::is_same_v<const R, const Type>> for_each_field(R& held,             \
                                                                       const auto& field) { \
    BOOST_PP_SEQ_FOR_EACH(HOPMARK_KEY, held, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))         \
  }

HOPMARK_KEYS(Run, format, hopmark, started, command, seed, oversubscribe, vary, may_stop_early,
             method, labels, values, names)
HOPMARK_KEYS(Setup, id, variant, variant_name, variant_label, api, library, launcher, environment)
HOPMARK_KEYS(Planned, id, benchmark, axes)
HOPMARK_KEYS(Section, title, cases)
HOPMARK_KEYS(Launch, id, setup, round, started, version, ranks, clock, clock_step_s, clock_cost_s,
             cache_bytes, memcpy_bytes_per_s, library_path, loaded_digest, peers, exact, kernel,
             group)
HOPMARK_KEYS(Rank, launch, rank, host, cpu, cpus, numa_node, core, cache, socket, gpu, gpu_id,
             gpu_driver)
HOPMARK_KEYS(Visit, launch, case_id, repetitions, times_s, working_set_bytes, line_s, disturbed,
             issue_share, overlap, compute_s, overall_s, slowest_rank, slowest_ratio, fastest_ratio,
             mean_ratio, warm_up, copy_s, staging_s)
HOPMARK_KEYS(Tail, launch, case_id, counts)
HOPMARK_KEYS(Soak, launch, case_id, checked, failed, first_failure)
HOPMARK_KEYS(Failure, setup, case_id, status, detail)
HOPMARK_KEYS(Note, text)
HOPMARK_KEYS(End, reason, complete, elapsed_s)
HOPMARK_KEYS(Search, threshold, failure)
HOPMARK_KEYS(Probe, launch, size, waits)
HOPMARK_KEYS(TuningVariable, size, variable, value, moved_to)
HOPMARK_KEYS(Candidate, size, is_rendezvous)
HOPMARK_KEYS(Stages, case_id, each_s, noise, is_audit)
HOPMARK_KEYS(Scan, hosts, size, rounds, absent, threshold, memory)
HOPMARK_KEYS(Link, a, b, latency_s, bytes_per_s, alone, status, detail)
HOPMARK_KEYS(UnattributedFailure, status, detail)
HOPMARK_KEYS(Working, first, count, case_id)
HOPMARK_KEYS(Refusal, reason)
HOPMARK_KEYS(NoTurns, reason)
void for_each_field(const Waiting& /*held*/, const auto& /*field*/) {}
HOPMARK_KEYS(Profile, command, status, ranks, processes, run_s, jobs, jobs_s)
HOPMARK_KEYS(Calls, call, size_class, ranks, count, sizes, bytes, time_s)
HOPMARK_KEYS(Traffic, from, to, count, bytes)
HOPMARK_KEYS(Like, profile, time_s)
HOPMARK_KEYS(Weight, benchmark, axes, time_s, repetitions)
HOPMARK_KEYS(Tuning, settings, folder, threshold, launches, variants, sections)
HOPMARK_KEYS(Rule, variable, value, benchmark, ranks, from, to, ratio, low, high, best_case)
HOPMARK_KEYS(Trial, variable, value, launches, outcome, detail)
HOPMARK_KEYS(Process, state, rank, ranks, run_s, misses_large_counts, program, version)

}  // namespace hopmark::record
