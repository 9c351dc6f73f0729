#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include "protocol/records.hpp"

namespace hopmark {

// What a profile says besides what the ranks report. It holds no argument of the application.
struct ProfiledCommand {
  record::Run run;  // its command ends with the launcher's name
  record::Setup setup;
  std::optional<int> status{};  // unknown if hopmark was killed
  double elapsed_s = 0;
};

// The folder into which the ranks write. It holds all that is needed to make the profile, and stays
// unless it is told to go.
class RankFolder {
 public:
  // Makes it beside the results, where all hosts are likely to reach it. Throws UserError.
  RankFolder(const std::string& results, const ProfiledCommand& command);

  // Does nothing where the disk has become full.
  void add_end(const ProfiledCommand& command) const;
  void remove() const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// As far as the folder tells it.
ProfiledCommand command_in(const std::filesystem::path& folder);

// The names of the folders of ranks' files that lie in `directory`.
Words rank_folders_in(const std::filesystem::path& directory);

}  // namespace hopmark
