#include "commands/doctor/examination.hpp"

#include <algorithm>

#include "base/machine.hpp"
#include "campaign/execute.hpp"
#include "launch/interrupt.hpp"
#include "launch/known_variables.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

void add_concern(std::vector<Concern>& concerns, const Concern& concern) {
  if (std::count(concerns.begin(), concerns.end(), concern) == 0) concerns.push_back(concern);
}

Trial try_worker(const Installation& installation, const Worker& worker,
                 const LaunchOptions& launch, std::vector<Concern>& concerns) {
  RunOptions options;
  options.measure.request = {{std::string(worker.api.trial_benchmark)}, {"8"}, {}};
  if (worker.api.has_messages) options.measure.request.settings = {"memory=host,cuda"};
  options.launch = launch;
  options.launch.library = worker.library;
  options.launches = 3;
  options.output = "/dev/null";

  Trial trial{worker, "", launch.launcher.value_or(worker.launcher), "", std::nullopt, ""};
  try {
    Schedule schedule(options);
    const Results results = execute(options, schedule, installation).results;
    if (results.cases.empty()) throw UserError("the trial was interrupted");
    const Provenance provenance = provenance_of(results, 0);
    const Summary summary = summarize(results.variants[0].cases[0]);
    trial = {worker,
             provenance.library(),
             provenance.launcher(),
             provenance.binding(),
             summary.time_s,
             summary.status == Status::ok
                 ? ""
                 : to_string(summary.status.value_or(Status::crash)) + ": " + summary.detail};
    if (results.cases.size() > 1) {
      const Summary on_gpu = summarize(results.variants[0].cases[1]);
      trial.gpu_time_s = on_gpu.time_s;
      trial.gpu_detail = on_gpu.time_s ? provenance.gpu() : on_gpu.detail;
    }
    for (const Concern& concern : check_launch(results)) add_concern(concerns, concern);
  } catch (const UserError& error) {
    trial.failure = error.what();
  }
  return trial;
}

// Takes the variables that a library doesn't know out of `launch`, so that its trial can go on.
void check_tuning(const Worker& worker, LaunchOptions& launch, KnownVariables& known,
                  std::vector<Concern>& concerns) {
  Variables set = tuning_variables(own_environment());
  set.insert(launch.environment.begin(), launch.environment.end());
  for (const auto& [name, value] : set) {
    const std::string reason = known.why_ignored(worker.library, name);
    if (reason.empty()) continue;
    launch.environment.erase(name);
    if (!known.is_foreign(worker.library, name))
      add_concern(concerns, {"variable", reason, "Correct it, or unset it."});
  }
}

}  // namespace

Examination examine(const Installation& installation, const LaunchOptions& launch) {
  Examination found;
  std::string only = launch.library.empty() ? "" : installation.library_named(launch.library);
  try {
    found.default_library = installation.default_library();
  } catch (const UserError& error) {
    if (only.empty())
      found.concerns.push_back({"library", error.what(), "Or put the library's mpirun on PATH."});
  }
  // A launcher belongs to one library.
  if (launch.launcher && only.empty()) only = found.default_library;

  if (const auto load = check_load(allowed_cpus())) found.concerns.push_back(*load);
  for (const Concern& concern : check_settings("/sys", allowed_cpus()))
    found.concerns.push_back(concern);
  KnownVariables known(installation);
  for (const Worker& worker : installation.workers()) {
    if (is_interrupted() || (!only.empty() && worker.library != only)) continue;
    if (only.empty() && worker.is_simulated() && !launch.hosts.empty()) continue;
    LaunchOptions its_launch = launch;
    check_tuning(worker, its_launch, known, found.concerns);
    found.trials.push_back(try_worker(installation, worker, its_launch, found.concerns));
  }
  return found;
}

}  // namespace hopmark
