#include "commands/profile/causes.hpp"

#include <elf.h>
#include <fmt/format.h>
#include <algorithm>
#include <cstring>
#include <fstream>
#include "launch/installation.hpp"

namespace hopmark {
namespace {

const record::Process* process_in(const Gathered& gathered, const std::string& state) {
  const auto found = gathered.last_in_state.find(state);
  return found != gathered.last_in_state.end() ? &found->second : nullptr;
}

// Such a program names no dynamic loader, and only that preloads.
bool is_linked_statically(const std::string& word) {
  const auto program = find_program(word);
  if (!program) return false;
  std::ifstream file(*program, std::ios::binary);
  const auto read_at = [&](std::uint64_t offset, auto& into) {
    file.seekg(static_cast<std::streamoff>(offset));
    return file.read(reinterpret_cast<char*>(&into), sizeof(into)).good();
  };
  Elf64_Ehdr header{};
  if (!read_at(0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_entry == 0) {
    return false;
  }
  for (std::uint64_t index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr segment{};
    if (!read_at(header.e_phoff + index * header.e_phentsize, segment) ||
        segment.p_type == PT_INTERP) {
      return false;
    }
  }
  return true;
}

std::string use_of_another_library(const record::Process& process, const ProfiledCommand& command) {
  return fmt::format(
      "{} uses another library ({}) than the profiler for '{}'. Name its library with --mpi",
      process.program, process.version, command.setup.library);
}

// Of programs that have surely used MPI.
std::string why_calls_were_unseen(const Gathered& gathered, const ProfiledCommand& command) {
  if (const auto* process = process_in(gathered, "foreign"))
    return use_of_another_library(*process, command);
  if (const auto* process = process_in(gathered, "bypassed")) {
    return fmt::format(
        "{} bypasses the profiler, since it looks MPI's functions up in the library's own handle, "
        "as dlsym and ctypes can. Load the library with RTLD_GLOBAL, and look them up in the "
        "global scope",
        process->program);
  }
  return "";
}

std::string why_ranks_are_missing(const Gathered& gathered) {
  const std::size_t expected = gathered.expected();
  if (gathered.finished == expected) return "";
  Words causes;
  const auto add = [&](std::size_t count, std::string_view one, std::string_view many) {
    if (count > 0) causes.push_back(counted(count, one, many));
  };
  add(gathered.started - gathered.finished - gathered.running - gathered.damaged,
      "was killed or crashed", "were killed or crashed");
  add(gathered.running, "was still running", "were still running");
  add(gathered.damaged, "has a file that is cut off or unreadable",
      "have files that are cut off or unreadable");
  add(expected - gathered.started, "had no profiler, or cannot write to the folder of -o",
      "had no profiler, or cannot write to the folder of -o");
  if (gathered.finished == 0) return "no rank finished its report: " + join(causes, "; ");
  return fmt::format("only {} of {} reported: {}", gathered.finished,
                     counted(expected, "rank", "ranks"), join(causes, "; "));
}

std::string why_none_started(const Gathered& gathered, const ProfiledCommand& command,
                             const Words& application) {
  if (const auto* process = process_in(gathered, "idle_foreign"))
    return use_of_another_library(*process, command);
  if (const auto* process = process_in(gathered, "idle")) {
    return fmt::format(
        "{} loaded an MPI library, but called neither MPI_Init nor MPI_Session_init, or looked "
        "them up in the library's own handle",
        process->program);
  }
  if (command.status.value_or(0) != 0) {
    return fmt::format("the command ended with status {} before any rank had started MPI",
                       *command.status);
  }
  if (const auto word = std::ranges::find_if(application, is_linked_statically);
      word != application.end()) {
    return fmt::format("{} is linked statically. Link it with the shared MPI library",
                       std::filesystem::path(*word).filename().string());
  }
  if (const auto* process = process_in(gathered, "without_mpi")) {
    return fmt::format(
        "{} loaded no shared MPI library. Either it is no MPI program, or MPI is linked into it: "
        "then link it with the shared library",
        process->program);
  }
  return "no MPI program reported. Check that the command starts one, that LD_PRELOAD and "
         "HOPMARK_PROFILE reach its ranks, and that they can write to the folder of -o";
}

}  // namespace

std::string why_incomplete(const Gathered& gathered, const ProfiledCommand& command) {
  Words causes{why_ranks_are_missing(gathered), why_calls_were_unseen(gathered, command)};
  if (process_in(gathered, "ended") != nullptr)
    causes.emplace_back("some ranks ended without MPI_Finalize");
  if (process_in(gathered, "out_of_memory") != nullptr)
    causes.emplace_back("some ranks had no memory left to count their calls");
  const auto misses = [](const auto& entry) { return entry.second.misses_large_counts; };
  if (const auto entry = std::ranges::find_if(gathered.last_in_state, misses);
      entry != gathered.last_in_state.end()) {
    causes.push_back(fmt::format(
        "{} has large-count calls, which the profiler for '{}' does not see. Add a worker for it "
        "with hopmark-add-worker",
        entry->second.version, command.setup.library));
  }
  std::erase(causes, "");
  return join(causes, "; ");
}

std::string why_no_profile(const Gathered& gathered, const ProfiledCommand& command,
                           const Words& application) {
  const std::string gap = why_incomplete(gathered, command);
  return fmt::format("there is no profile: {}.",
                     gap.empty() ? why_none_started(gathered, command, application) : gap);
}

}  // namespace hopmark
