#include "core/assignment.hpp"

#include <boost/algorithm/hex.hpp>

#include "core/error.hpp"
#include "core/json.hpp"

namespace hopmark {
namespace {

// One letter to a case keeps the largest plan below Linux's limit on one argument. No shell gives
// these a meaning.
constexpr std::string_view order_letters =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr char skipped_letter = '_';
static_assert(2 * (max_stage + 2) <= order_letters.size());

char letter_of(const CaseOrder& order) {
  const int index = 2 * (order.stage.value_or(-1) + 1) + (order.is_stressed ? 1 : 0);
  return order.is_skipped ? skipped_letter : order_letters.at(static_cast<std::size_t>(index));
}

CaseOrder order_in(char letter) {
  if (letter == skipped_letter) return {.is_skipped = true};
  const auto index = static_cast<int>(order_letters.find(letter));
  return {false, index % 2 == 1, index < 2 ? std::nullopt : std::optional(index / 2 - 1)};
}

Json scan_to_json(const ScanOrder& order) {
  Json listed = Json::array();
  for (const ScanOrder::Step& step : order.listed)
    listed.push_back(Json::array({step.pairs, step.is_alone}));
  return Json::array({listed, order.first_round, order.end_round, order.without, order.at_once,
                      order.size, order.coordinator});
}

ScanOrder scan_from_json(const Json& json) {
  ScanOrder order{{}, json.at(1), json.at(2), json.at(3), json.at(4), json.at(5), json.at(6)};
  for (const Json& step : json.at(0)) order.listed.push_back({step.at(0), step.at(1)});
  return order;
}

}  // namespace

std::string encode(const Assignment& assignment) {
  Json selections = Json::array();
  for (const Selection& selection : assignment.selections) {
    selections.push_back(Json::array({selection.benchmark, selection.settings}));
  }
  Json object{{"hopmark", HOPMARK_VERSION},
              {"selections", selections},
              {"long_loops_s", assignment.long_loops_s},
              {"threads", assignment.threads},
              {"seed", assignment.seed},
              {"launch", assignment.launch},
              {"setup", assignment.setup},
              {"round", assignment.round},
              {"oversubscribe", assignment.oversubscribe},
              {"pin", assignment.pin},
              {"tail", assignment.tail},
              {"probes", assignment.probes}};
  if (const auto& search = assignment.search) {
    object["search"] = {search->from, search->to, search->probe_to, search->least_step.value_or(0)};
  }
  if (assignment.scan) object["scan"] = scan_to_json(*assignment.scan);
  if (assignment.timeout_s) object["timeout_s"] = *assignment.timeout_s;
  if (assignment.soak_s) object["soak_s"] = *assignment.soak_s;
  if (assignment.time_limit_s) object["time_limit_s"] = *assignment.time_limit_s;
  if (assignment.slice_s) object["slice_s"] = *assignment.slice_s;
  // Hexadecimal survives launchers that pass their arguments through a shell.
  std::string word = std::string(assignment_option) + boost::algorithm::hex(dump(object)) + ".";
  std::ranges::transform(assignment.orders, std::back_inserter(word), letter_of);
  return word;
}

Assignment decode_assignment(std::string_view word) {
  const Words parts = split(word.substr(assignment_option.size()), '.');
  const Json object = Json::parse(boost::algorithm::unhex(parts.front()));
  if (object.at("hopmark") != HOPMARK_VERSION) {
    throw UserError("the worker is from hopmark " HOPMARK_VERSION " and the front end from " +
                    dump(object.at("hopmark")) + ". Install one version on all hosts.");
  }
  Assignment assignment{.selections = {},
                        .threads = object.at("threads"),
                        .seed = object.at("seed"),
                        .launch = object.at("launch"),
                        .setup = object.at("setup"),
                        .round = object.at("round"),
                        .oversubscribe = object.at("oversubscribe"),
                        .pin = object.at("pin"),
                        .long_loops_s = object.at("long_loops_s"),
                        .tail = object.at("tail"),
                        .probes = object.at("probes")};
  if (const auto search = object.find("search"); search != object.end()) {
    assignment.search = {search->at(0), search->at(1), search->at(2), std::nullopt};
    if (search->at(3) > 0) assignment.search->least_step = search->at(3);
  }
  if (object.contains("scan")) assignment.scan = scan_from_json(object.at("scan"));
  if (object.contains("timeout_s")) assignment.timeout_s = object.at("timeout_s");
  if (object.contains("soak_s")) assignment.soak_s = object.at("soak_s");
  for (const Json& selection : object.at("selections")) {
    assignment.selections.push_back({selection.at(0), selection.at(1).get<Settings>()});
  }
  if (object.contains("time_limit_s")) assignment.time_limit_s = object.at("time_limit_s");
  if (object.contains("slice_s")) assignment.slice_s = object.at("slice_s");
  std::ranges::transform(parts.at(1), std::back_inserter(assignment.orders), order_in);
  return assignment;
}

// One repetition cannot be observed from outside, so the default allows for a very slow link.
double Assignment::timeout_for(const Case& which) const {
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
