#include "commands/profile/gathering.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "store/decode.hpp"

namespace hopmark {

Gathered::Gathered(const std::filesystem::path& folder) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
    add_file(entry.path());
  std::ranges::sort(processes, {}, &record::Process::rank);
}

// A file that is cut off or damaged counts as a rank that did not report.
void Gathered::add_file(const std::filesystem::path& path) {
  std::vector<Record> records;
  try {
    LineReader lines(path);
    while (const auto line = lines.next()) records.push_back(decode(*line));
  } catch (const std::runtime_error&) {
    return;
  }
  const auto* process = records.empty() ? nullptr : std::get_if<record::Process>(&records.back());
  if (process == nullptr) return;
  if (process->rank < 0) return void(other_library = process->version);
  processes.push_back(*process);
  for (const Record& record : records) {
    if (const auto* more = std::get_if<record::Calls>(&record)) {
      const auto [entry, is_new] =
          calls.try_emplace({more->call, more->size_class, more->ranks}, *more);
      if (is_new) continue;
      entry->second.count += more->count;
      entry->second.sizes += more->sizes;
      entry->second.bytes += more->bytes;
      entry->second.time_s += more->time_s;
    } else if (const auto* sent = std::get_if<record::Traffic>(&record)) {
      record::Traffic& total =
          traffic.try_emplace({sent->from, sent->to}, record::Traffic{sent->from, sent->to})
              .first->second;
      total.count += sent->count;
      total.bytes += sent->bytes;
    }
  }
}

int Gathered::ranks() const {
  return std::ranges::max(processes, {}, &record::Process::ranks).ranks;
}

std::string Gathered::gap() const {
  std::set<int> reported;
  for (const record::Process& process : processes) reported.insert(process.rank);
  if (std::ssize(reported) < ranks()) {
    return fmt::format(
        "only {} of {} ranks reported. The others were killed, or cannot write to the folder of -o",
        reported.size(), ranks());
  }
  return std::ranges::all_of(processes, &record::Process::finalized)
             ? ""
             : "some ranks ended without MPI_Finalize";
}

}  // namespace hopmark
