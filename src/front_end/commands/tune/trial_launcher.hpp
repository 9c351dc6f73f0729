#pragma once

#include "commands/tune/race.hpp"
#include "commands/tune/settings_folder.hpp"
#include "stats/settling.hpp"

namespace hopmark::tune {

// `launch` with these variables set, and the empty ones unset.
LaunchOptions with_settings(LaunchOptions launch, const Variables& settings);

// Launches the library with the same kind of files and variables as would be deployed.
class TrialLauncher final : public Launcher {
 public:
  TrialLauncher(const RunOptions& options, const Baseline& baseline, const SettingsMaker& maker,
                SettingsFolder& folder)
      : options_(options), baseline_(baseline), maker_(maker), folder_(folder) {}

  Launched launch(const Rules& rules, const std::vector<CaseId>& cases, bool is_baseline,
                  double stop_at) override;
  void end_round() override;

 private:
  [[nodiscard]] Job job_of(const std::vector<CaseId>& cases) const;

  const RunOptions& options_;
  const Baseline& baseline_;
  const SettingsMaker& maker_;
  SettingsFolder& folder_;
  std::map<CaseId, Settling> settling_;  // of the baseline
  std::map<CaseId, int> stages_;         // the same for all launches of a round
  std::size_t launches_ = 0;
};

}  // namespace hopmark::tune
