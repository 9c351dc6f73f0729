#include "commands/profile/rank_folder.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cstring>
#include <fstream>
#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "catalog/api.hpp"
#include "store/decode.hpp"
#include "store/redactor.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view rank_folder_prefix = ".hopmark-profile-";
constexpr auto command_file = "command";

bool append_records(const fs::path& folder, std::vector<Record> records) {
  Redactor redactor(own_environment());
  std::ofstream file(folder / command_file, std::ios::app);
  for (Record& record : records) {
    redactor.redact(record);
    file << encode(record) << '\n';
  }
  file.close();
  return file.good();
}

}  // namespace

RankFolder::RankFolder(const std::string& results, const ProfiledCommand& command) {
  // A device or a pipe has no folder of its own.
  const fs::path beside =
      fs::is_regular_file(results) ? fs::canonical(results).parent_path() : fs::current_path();
  std::string name = (beside / rank_folder_prefix).string() + "XXXXXX";
  if (mkdtemp(name.data()) != nullptr) path_ = name;
  if (!path_.empty() && append_records(path_, {command.run, command.setup})) return;
  const std::string cause = std::strerror(errno);
  if (!path_.empty()) remove();
  throw UserError(fmt::format(
      "cannot write to {}: {}. The ranks' files would go there, so choose another folder with -o.",
      beside.string(), cause));
}

void RankFolder::add_end(const ProfiledCommand& command) const {
  append_records(path_,
                 {record::Profile{{}, command.status}, record::End{"", true, command.elapsed_s}});
}

void RankFolder::remove() const {
  std::error_code gone;
  fs::remove_all(path_, gone);
}

ProfiledCommand command_in(const fs::path& folder) {
  ProfiledCommand command{{.hopmark = HOPMARK_VERSION, .started = timestamp(), .command = {}}, {}};
  command.setup.api = mpi_api.name;
  try {
    LineReader lines(folder / command_file);
    while (const auto line = lines.next()) {
      const Record record = decode(*line);
      if (const auto* run = std::get_if<record::Run>(&record)) command.run = *run;
      if (const auto* setup = std::get_if<record::Setup>(&record)) command.setup = *setup;
      if (const auto* ended = std::get_if<record::Profile>(&record)) command.status = ended->status;
      if (const auto* end = std::get_if<record::End>(&record)) command.elapsed_s = end->elapsed_s;
    }
  } catch (const std::runtime_error&) {
    // The ranks' counts are worth having without it.
  }
  return command;
}

Words rank_folders_in(const fs::path& directory) {
  Words found;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(directory, unreadable)) {
    if (entry.path().filename().string().starts_with(rank_folder_prefix))
      found.push_back(entry.path().lexically_normal());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace hopmark
