#include "campaign/preparation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "catalog/exchange_file.hpp"
#include "launch/ignored_settings.hpp"
#include "launch/launchers.hpp"

namespace hopmark {
namespace {

Api api_of(const Selection& selection) { return find_benchmark(selection.benchmark)->api; }

bool is_local(const LaunchOptions& launch) {
  return launch.hosts_to_use().empty() && !launch.launcher;
}

Plan plan_so_far(const std::vector<Selection>& selections, const LaunchOptions& launch) {
  if (launch.launcher && !launch.ranks) return outline_of(selections);
  return {selections, launch.rank_count()};
}

// Returns what a rank needs, and lowers `launches` to as many as fit. Other hosts' memory is for
// their workers to judge.
std::int64_t require_local_memory(const Plan& plan, const Api& api, const LaunchOptions& launch,
                                  std::size_t& launches) {
  std::vector<CaseId> cases;
  for (CaseId id = 0; id < plan.size(); ++id) {
    if (plan.benchmark(id).api == api) cases.push_back(id);
  }
  const auto lack_for = [&](std::size_t count) {
    return is_local(launch) ? lack_of_memory(plan, cases, last_level_cache_bytes(),
                                             static_cast<int>(count) * launch.rank_count())
                            : "";
  };
  for (std::string lack; !(lack = lack_for(launches)).empty(); --launches) {
    if (launches == 1) throw UserError(lack);
  }
  return largest_footprint(plan, cases, last_level_cache_bytes());
}

// The default suite is what all variants can run. Benchmarks that the user named stay, to be
// marked unsupported.
void fit_to_library(std::vector<Selection>& selections, bool is_default_suite,
                    const std::string& library, const Installation& installation) {
  const auto lacks_worker = [&](const Selection& selection) {
    return installation.find(library, api_of(selection)) == nullptr;
  };
  if (std::all_of(selections.begin(), selections.end(), lacks_worker)) {
    throw UserError(fmt::format("{} is unsupported: {} Choose another library with --mpi.",
                                selections.front().benchmark,
                                lack_of_worker(library, api_of(selections.front()))));
  }
  if (is_default_suite) std::erase_if(selections, lacks_worker);
}

// A variable that the library ignores would have the user measure something else, or compare a
// thing with itself. Other hosts may have components that this one lacks, so there it is a note.
Words check_variables(const RunOptions& options, const LaunchOptions& variant,
                      KnownVariables& known) {
  Words notes;
  for (const auto& [name, value] : variant.environment) {
    const std::string reason = known.why_ignored(variant.library, name);
    const bool is_varied = !options.launch.environment.contains(name);
    if (reason.empty()) {
      if (is_varied && !tuning_variables({{name, value}}).empty() &&
          !name.starts_with(simgrid_prefix) && !known.is_listed(variant.library, name)) {
        notes.push_back(fmt::format("{} cannot say whether {} has any effect; check its spelling",
                                    variant.library, name));
      }
      continue;
    }
    if (known.is_foreign(variant.library, name) ? is_varied : is_local(variant)) {
      throw UserError(reason + " Correct it, or leave it out.");
    }
    notes.push_back(reason);
  }
  return notes;
}

// Returns a note if --sizes has no effect on some pattern. A user's launcher tells its ranks later.
Words check_pattern_files(const std::vector<Selection>& selections, const Request& request,
                          const LaunchOptions& launch) {
  Words notes;
  for (const Selection& selection : selections) {
    if (!selection.settings.contains(axis::digest)) continue;
    const std::string& path = selection.settings.at(axis::pattern);
    const ExchangeFile checked(path,
                               launch.launcher && !launch.ranks ? INT32_MAX : launch.rank_count());
    if (!request.sizes.empty())
      notes.push_back(path + " has its own sizes, so --sizes does not apply to it");
  }
  return notes;
}

// Two spellings of one value, such as an algorithm's name and its number.
void refuse_twin_values(const std::vector<VariantSpec>& variants, const std::string& library,
                        KnownVariables& known) {
  std::map<std::int64_t, std::string> spellings;
  for (const VariantSpec& variant : variants) {
    if (variant.overrides.size() != 1) continue;
    const auto& [kind, name, text] = variant.overrides.front();
    const auto* values = known.enumeration(library, name);
    const auto number = values != nullptr ? enumerated_value(*values, text) : std::nullopt;
    if (!number || spellings.try_emplace(*number, text).first->second == text) continue;
    throw UserError(fmt::format("'{}' and '{}' are the same value of {}. Leave one out.",
                                spellings[*number], text, name));
  }
}

}  // namespace

Preparation prepare_run(const RunOptions& options, const Installation& installation) {
  Preparation prepared{select(options.measure.request), {}, 0};
  std::vector<LaunchOptions> variants;
  for (const VariantSpec& each : options.variants)
    variants.push_back(each.applied_to(options.launch));
  // Mistakes in the benchmarks come first, whatever the libraries.
  plan_so_far(prepared.selections, variants.front());
  for (LaunchOptions& variant : variants) {
    std::string& library = variant.library;
    const bool is_named = !library.empty() || options.varied() == "mpi";
    library = is_named ? installation.library_named(library) : installation.default_library();
    fit_to_library(prepared.selections, options.measure.request.patterns.empty(), library,
                   installation);
  }
  const Plan plan = plan_so_far(prepared.selections, variants.front());
  prepared.cases = plan.size();
  const Words pattern_notes =
      check_pattern_files(prepared.selections, options.measure.request, variants.front());

  KnownVariables known(installation);
  refuse_twin_values(options.variants, variants.front().library, known);
  for (const Api& api : apis) {
    const auto needs_it = [&](const Selection& selection) { return api_of(selection) == api; };
    if (std::none_of(prepared.selections.begin(), prepared.selections.end(), needs_it)) continue;
    const std::int64_t bytes =
        require_local_memory(plan, api, variants.front(), prepared.launches_that_fit);
    for (std::size_t index = 0; index < variants.size(); ++index) {
      const Worker* worker = installation.find(variants[index].library, api);
      if (worker == nullptr) continue;
      Setup setup = make_setup(*worker, variants[index], options.measure.oversubscribe, bytes);
      for (std::string& note : check_variables(options, variants[index], known))
        setup.notes.push_back(std::move(note));
      if (api.lists_variables && !setup.record.environment.contains("LD_LIBRARY_PATH"))
        refuse_ignored_settings(setup, known);
      append(setup.notes, pattern_notes);
      setup.record.variant = index;
      setup.record.variant_name = options.variants[index].name();
      setup.record.variant_label = options.variants[index].label;
      prepared.setups.push_back(std::move(setup));
    }
  }
  std::stable_sort(
      prepared.setups.begin(), prepared.setups.end(),
      [](const Setup& a, const Setup& b) { return a.record.variant < b.record.variant; });
  for (std::size_t id = 0; id < prepared.setups.size(); ++id) prepared.setups[id].record.id = id;
  return prepared;
}

}  // namespace hopmark
