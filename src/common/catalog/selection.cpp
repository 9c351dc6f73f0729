#include "catalog/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <filesystem>
#include "base/error.hpp"
#include "catalog/catalog.hpp"
#include "catalog/exchange_file.hpp"
#include "catalog/memory.hpp"

namespace hopmark {
namespace {

std::vector<Selection> default_suite() {
  const std::string few = "8,1K,64K,1M";
  const std::string counts = "1,64,4096";
  return {
      {"p2p.pingpong", {}},
      {"p2p.pingpong", {{axis::size, few}, {axis::mode, "all"}}, "send modes"},
      {"p2p.pingpong", {{axis::size, few}, {axis::layout, "all"}}, "layouts"},
      {"p2p.pingpong", {{axis::size, few}, {axis::buffers, "all"}}, "buffers"},
      {"p2p.bandwidth", {{axis::size, few}}},
      {"rma.latency", {{axis::size, few}, {axis::op, "put,get"}}},
      {"rma.pingpong", {{axis::size, "8,1K,64K"}, {axis::window, "all"}}},
      {"rma.many", {{axis::size, "8"}, {axis::count, counts}, {axis::op, "all"}}, "operations"},
      {"rma.many",
       {{axis::size, "8"}, {axis::count, counts}, {axis::sync, "all"}},
       "synchronization"},
      {"coll.allreduce", {{axis::size, few}}},
      {"shmem.put", {{axis::size, "8,1K,8K"}, {axis::completion, "all"}}},
  };
}

void add_values(Settings& settings, const std::string& axis, std::string_view values) {
  const auto [entry, is_new] = settings.try_emplace(axis, values);
  if (!is_new) entry->second += "," + std::string(values);
}

Settings parse_settings(const Words& assignments) {
  Settings settings;
  for (const std::string_view assignment : assignments) {
    const auto equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      throw UserError(fmt::format(
          "--set {} names no values. Write --set AXIS=A,B or --set AXIS=all.", assignment));
    }
    add_values(settings, lower_case(trim(assignment.substr(0, equals))),
               assignment.substr(equals + 1));
  }
  return settings;
}

void require_axis(const std::string& axis, const std::vector<Selection>& selections) {
  Words known;
  for (const Selection& selection : selections) {
    for (const Axis& each : find_benchmark(selection.benchmark)->axes) {
      if (each.name == axis) return;
      if (std::count(known.begin(), known.end(), each.name) == 0) known.push_back(each.name);
    }
  }
  throw UserError(fmt::format("no chosen benchmark has the axis '{}'. {}Their axes are: {}.", axis,
                              suggestion(axis, known), join(known, ", ")));
}

// Benchmarks may give one axis different values, and each takes those that it has. One that none
// has is kept, for the plan to refuse.
std::string values_for(const Axis& axis, const std::string& values,
                       const std::vector<Selection>& selections) {
  if (axis.is_numeric() || axis.takes_file) return values;
  Words words = split(lower_case(values), ',');
  std::erase_if(words, [&](const std::string& word) {
    const auto offers = [&](const Axis* other) {
      return other != nullptr && std::ranges::count(other->choices, word) > 0;
    };
    return !offers(&axis) && std::ranges::any_of(selections, [&](const Selection& selection) {
      return offers(find_benchmark(selection.benchmark)->find_axis(axis.name));
    });
  });
  return words.empty() ? axis.choices.front() : join(words, ",");
}

// A pattern file has its own sizes, so each gets a selection of its own.
std::vector<Selection> with_files_apart(Selection selection) {
  if (selection.settings.contains(axis::digest))
    throw UserError("hopmark sets 'digest' itself. Leave it out.");
  if (!selection.settings.contains(axis::pattern)) return {selection};
  std::vector<Selection> apart;
  Words built_in;
  for (const std::string& word : split(selection.settings[axis::pattern], ',')) {
    const bool looks_like_path =
        word.find_first_of("./") != std::string::npos || std::filesystem::exists(word);
    if (axis::pattern.offers(lower_case(word)) || lower_case(word) == "all" || !looks_like_path) {
      built_in.push_back(word);
      continue;
    }
    if (std::filesystem::exists(word) && !std::filesystem::is_regular_file(word)) {
      throw UserError(
          word + " is no plain file, and each launch reads the pattern again. Save it to a file.");
    }
    const ExchangeFile file(word);
    Settings& settings = apart.emplace_back(selection).settings;
    settings[axis::pattern] = word;
    settings[axis::size] = std::to_string(file.most_bytes());
    settings[axis::digest] = std::to_string(file.digest());
  }
  selection.settings[axis::pattern] = join(built_in, ",");
  if (!built_in.empty()) apart.insert(apart.begin(), selection);
  return apart;
}

}  // namespace

std::vector<Selection> select(const Request& request) {
  if (!request.selections.empty()) return request.selections;
  std::vector<Selection> selections;
  if (request.patterns.empty()) {
    selections = default_suite();
  } else {
    for (const Benchmark* benchmark : match_benchmarks(request.patterns)) {
      selections.push_back({benchmark->name, {}});
    }
  }

  Settings settings = parse_settings(request.settings);
  for (const auto& [axis, values] : settings) require_axis(axis, selections);
  for (const std::string& sizes : request.sizes) add_values(settings, axis::size, sizes);

  for (Selection& selection : selections) {
    for (const auto& [axis, values] : settings) {
      if (const Axis* known = find_benchmark(selection.benchmark)->find_axis(axis)) {
        selection.settings[axis] = values_for(*known, values, selections);
      }
    }
  }
  std::vector<Selection> all;
  std::ranges::for_each(selections, choose_window_for_memory);
  for (const Selection& selection : selections)
    std::ranges::move(with_files_apart(selection), std::back_inserter(all));
  return all;
}

}  // namespace hopmark
