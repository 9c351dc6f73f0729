#include "commands/switches/tuning_variable.hpp"

#include <algorithm>
#include <span>

#include "base/error.hpp"
#include "commands/switches/searcher.hpp"
#include "launch/interrupt.hpp"
#include "launch/known_variables.hpp"

namespace hopmark {
namespace {

bool suggests_eager_limit(const std::string& variable) {
  const std::string name = lower_case(variable);
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  if (has("rndv") && has("eager")) return false;  // the first fragment of a rendezvous
  return (has("eager") || has("rndv")) && !has("rdma") &&
         (has("limit") || has("thresh") || has("size") || has("_sz"));
}

Words likely_variables(const std::string& library, const LaunchOptions& launch,
                       const Installation& installation) {
  KnownVariables known(installation);
  std::set<std::string> names = known.of(library);
  // The layers below an MPI library are not listed by it.
  names.insert("UCX_RNDV_THRESH");
  for (const Variables& set : {tuning_variables(own_environment()), launch.environment}) {
    for (const auto& [name, value] : set) names.insert(name);
  }
  Words likely;
  std::ranges::copy_if(names, std::back_inserter(likely), suggests_eager_limit);
  return likely;
}

}  // namespace

std::optional<record::TuningVariable> find_tuning_variable(std::int64_t size, const Worker& worker,
                                                           const RunOptions& options,
                                                           const Installation& installation) {
  // Libraries cap these limits, so the trial lowers them where there is room.
  const std::int64_t value = size >= 2048 ? size / 2 : 2 * size + 1024;
  const auto moved_by = [&](std::span<const std::string> variables) -> std::optional<std::int64_t> {
    LaunchOptions launch = options.launch;
    for (const std::string& variable : variables)
      launch.environment[variable] = std::to_string(value);
    const std::int64_t to = 2 * std::max(size, value);
    try {
      const SearchResult seen =
          launch_search(make_setup(worker, launch, options.measure.oversubscribe, 0),
                        options.measure, {0, to, to, std::nullopt});
      if (seen.rendezvous.empty() || seen.rendezvous.contains(size)) return std::nullopt;
      return *seen.rendezvous.begin();
    } catch (const UserError&) {
      return std::nullopt;  // the library refuses the value
    }
  };

  const Words variables = likely_variables(worker.library, options.launch, installation);
  std::span<const std::string> left = variables;
  while (left.size() > 1 && !is_interrupted()) {
    const std::size_t half = left.size() / 2;
    left = moved_by(left.first(half)) ? left.first(half) : left.subspan(half);
  }
  const auto moved_to = is_interrupted() ? std::nullopt : moved_by(left);
  if (!moved_to) return std::nullopt;
  return record::TuningVariable{size, left.front(), value, *moved_to};
}

}  // namespace hopmark
