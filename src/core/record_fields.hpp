#pragma once

#include <array>
#include <string_view>

#include "core/records.hpp"

// The names that records have in JSON.
namespace hopmark::record {

constexpr std::array<std::string_view, 5> status_names{"ok", "wrong", "hang", "crash",
                                                       "unsupported"};

// In the order of Record's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Record>> type_names{
    "run",  "setup",   "case",    "section", "launch", "rank",   "visit", "tail",
    "soak", "failure", "note",    "end",     "search", "probe",  "lever", "scan",
    "link", "mishap",  "working", "suspect", "stages", "refusal"};

// Each record's keys are listed once, for both writing and reading.
template <class R, class Field>
void for_each_field(R& r, const Field& field) {
  using Type = std::remove_const_t<R>;
  if constexpr (std::is_same_v<Type, Run>) {
    field("format", r.format);
    field("hopmark", r.hopmark);
    field("started", r.started);
    field("command", r.command);
    field("seed", r.seed);
    field("oversubscribe", r.oversubscribe);
    field("vary", r.vary);
    field("may_stop_early", r.may_stop_early);
    field("method", r.method);
  } else if constexpr (std::is_same_v<Type, Setup>) {
    field("id", r.id);
    field("variant", r.variant);
    field("variant_name", r.variant_name);
    field("api", r.api);
    field("library", r.library);
    field("launcher", r.launcher);
    field("environment", r.environment);
  } else if constexpr (std::is_same_v<Type, Planned>) {
    field("id", r.id);
    field("benchmark", r.benchmark);
    field("axes", r.axes);
  } else if constexpr (std::is_same_v<Type, Section>) {
    field("title", r.title);
    field("cases", r.cases);
  } else if constexpr (std::is_same_v<Type, Launch>) {
    field("id", r.id);
    field("setup", r.setup);
    field("round", r.round);
    field("started", r.started);
    field("version", r.version);
    field("ranks", r.ranks);
    field("clock", r.clock);
    field("clock_step_s", r.clock_step_s);
    field("clock_cost_s", r.clock_cost_s);
    field("cache_bytes", r.cache_bytes);
    field("memcpy_bytes_per_s", r.memcpy_bytes_per_s);
    field("library_path", r.library_path);
    field("loaded_digest", r.loaded_digest);
  } else if constexpr (std::is_same_v<Type, Rank>) {
    field("launch", r.launch);
    field("rank", r.rank);
    field("host", r.host);
    field("cpu", r.cpu);
    field("cpus", r.cpus);
    field("numa_node", r.numa_node);
  } else if constexpr (std::is_same_v<Type, Visit>) {
    field("launch", r.launch);
    field("case", r.case_id);
    field("repetitions", r.repetitions);
    field("times_s", r.times_s);
    field("working_set_bytes", r.working_set_bytes);
    field("line_s", r.line_s);
    field("disturbed", r.disturbed);
    field("issue_share", r.issue_share);
    field("overlap", r.overlap);
    field("slowest_rank", r.slowest_rank);
    field("slowest_ratio", r.slowest_ratio);
    field("fastest_ratio", r.fastest_ratio);
    field("warm_up", r.warm_up);
  } else if constexpr (std::is_same_v<Type, Tail>) {
    field("launch", r.launch);
    field("case", r.case_id);
    field("counts", r.counts);
  } else if constexpr (std::is_same_v<Type, Soak>) {
    field("launch", r.launch);
    field("case", r.case_id);
    field("checked", r.checked);
    field("failed", r.failed);
    field("first_failure", r.first_failure);
  } else if constexpr (std::is_same_v<Type, Failure>) {
    field("setup", r.setup);
    field("case", r.case_id);
    field("status", r.status);
    field("detail", r.detail);
  } else if constexpr (std::is_same_v<Type, Note>) {
    field("text", r.text);
  } else if constexpr (std::is_same_v<Type, End>) {
    field("reason", r.reason);
    field("complete", r.complete);
    field("elapsed_s", r.elapsed_s);
  } else if constexpr (std::is_same_v<Type, Search>) {
    field("threshold", r.threshold);
    field("failure", r.failure);
  } else if constexpr (std::is_same_v<Type, Probe>) {
    field("launch", r.launch);
    field("size", r.size);
    field("waits", r.waits);
  } else if constexpr (std::is_same_v<Type, Lever>) {
    field("size", r.size);
    field("variable", r.variable);
    field("value", r.value);
    field("moved_to", r.moved_to);
  } else if constexpr (std::is_same_v<Type, Suspect>) {
    field("size", r.size);
    field("is_rendezvous", r.is_rendezvous);
  } else if constexpr (std::is_same_v<Type, Stages>) {
    field("case", r.case_id);
    field("each_s", r.each_s);
    field("noise", r.noise);
    field("is_audit", r.is_audit);
  } else if constexpr (std::is_same_v<Type, Scan>) {
    field("hosts", r.hosts);
    field("size", r.size);
    field("rounds", r.rounds);
    field("absent", r.absent);
    field("threshold", r.threshold);
  } else if constexpr (std::is_same_v<Type, Link>) {
    field("a", r.a);
    field("b", r.b);
    field("latency_s", r.latency_s);
    field("bytes_per_s", r.bytes_per_s);
    field("alone", r.alone);
    field("status", r.status);
    field("detail", r.detail);
  } else if constexpr (std::is_same_v<Type, Mishap>) {
    field("status", r.status);
    field("detail", r.detail);
  } else if constexpr (std::is_same_v<Type, Working>) {
    field("first", r.first);
    field("count", r.count);
    field("case", r.case_id);
  } else {
    field("reason", r.reason);
  }
}

}  // namespace hopmark::record
