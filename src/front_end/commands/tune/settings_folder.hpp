#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "commands/tune/settings.hpp"
#include "launch/child.hpp"

namespace hopmark::tune {

// The folder of --write. One tuning at a time has it, and none destroys what it holds.
class SettingsFolder {
 public:
  // Throws UserError if it cannot be written, or if that would destroy something.
  SettingsFolder(const std::string& path, const RunOptions& options);
  SettingsFolder(const SettingsFolder&) = delete;
  SettingsFolder& operator=(const SettingsFolder&) = delete;
  ~SettingsFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool has_settings() const;
  // The comment on top of each file.
  static std::string heading(const Baseline& baseline);

  // These return the variables that apply the settings, and throw UserError. A draft lies in a
  // hidden folder, so that nobody deploys what is not proven.
  Variables draft(const Settings& settings);
  // What a shell gets from the draft's env.sh.
  Variables draft_with_script(const Settings& settings);

  struct Published {
    Variables variables;
    std::string backup;  // the folder with the files that were replaced; empty if there were none
  };
  // The folder's earlier settings stay wherever the baseline had them, since the proof did too.
  Published publish(const Settings& settings, const Baseline& baseline);

 private:
  [[nodiscard]] Variables earlier_settings_in(const Baseline& baseline) const;
  std::filesystem::path new_draft();
  [[nodiscard]] std::string back_up() const;

  std::filesystem::path path_;
  std::filesystem::path drafts_;
  std::size_t draft_count_ = 0;
  bool is_new_;
  std::optional<Child> cleaner_;  // removes the drafts if this process is killed
  int lock_ = -1;
};

}  // namespace hopmark::tune
