#pragma once

#include "campaign/campaign.hpp"
#include "commands/tune/rounds.hpp"
#include "commands/tune/settings_folder.hpp"

namespace hopmark::tune {

// `settings` in the place of a value of --vary, without what `launch` already fixes.
VariantSpec variant_of(const Variables& settings, const LaunchOptions& launch);

// Launches the library with the same kind of files and variables as would be deployed.
class CampaignRounds final : public Rounds {
 public:
  CampaignRounds(Campaign& campaign, const RunOptions& options, const Timetable& timetable,
                 const Worker& worker, const SettingsMaker& maker, SettingsFolder& folder)
      : campaign_(campaign),
        options_(options),
        timetable_(timetable),
        worker_(worker),
        maker_(maker),
        folder_(folder) {}

  std::size_t add_variant(const Rules& rules, const std::string& label) override;
  bool measure(const Round& round) override;
  [[nodiscard]] const Results& results() const override { return campaign_.results(); }

 private:
  Campaign& campaign_;
  const RunOptions& options_;
  const Timetable& timetable_;
  const Worker& worker_;
  const SettingsMaker& maker_;
  SettingsFolder& folder_;
};

// The label of the variant that is proven. Its variables are those that a shell gets from env.sh.
constexpr auto tuned_label = "tuned";

}  // namespace hopmark::tune
