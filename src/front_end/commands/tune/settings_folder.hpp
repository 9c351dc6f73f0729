#pragma once

#include <filesystem>
#include <string>

#include "commands/tune/rules.hpp"
#include "commands/tune/rules_file.hpp"

namespace hopmark::tune {

// The folder of --write.
class SettingsFolder {
 public:
  // Throws UserError if it cannot be written, or if that would destroy something.
  SettingsFolder(const std::string& path, const RunOptions& options);
  SettingsFolder(const SettingsFolder&) = delete;
  SettingsFolder& operator=(const SettingsFolder&) = delete;
  ~SettingsFolder();

  // Takes over the baseline's own rules file. Throws UserError.
  void start_from(const Baseline& baseline, const std::vector<Tunable>& tunables);

  // Each writes the files, and returns what a shell that reads their env.sh sets. A draft lies in
  // a hidden folder, so that nobody deploys what is not proven.
  Variables draft(const Rules& rules) { return write(rules, draft_); }
  Variables publish(const Rules& rules) { return write(rules, path_); }

 private:
  Variables write(const Rules& rules, const std::filesystem::path& folder);
  [[nodiscard]] Variables variables_of(const Rules& rules,
                                       const std::filesystem::path& folder) const;
  [[nodiscard]] std::string rules_text(const Rules& rules) const;
  [[nodiscard]] std::string heading() const;
  [[nodiscard]] std::string script_of(const Variables& variables) const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  Variables fixed_;
  bool is_new_;
  const Baseline* baseline_ = nullptr;
  const std::vector<Tunable>* tunables_ = nullptr;
  RulesFile own_rules_;
};

}  // namespace hopmark::tune
