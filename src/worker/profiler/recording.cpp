#include "profiler/recording.hpp"

#include <sys/auxv.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <utility>
#include "profiler/absent_calls.hpp"
#include "profiler/call.hpp"
#include "profiler/process_file.hpp"

namespace hopmark::profiler {

std::atomic<bool> is_recording;

namespace {

using Clock = std::chrono::steady_clock;

// Plain values, since the file may be written while the program's objects are being destroyed.
std::array<char, 256> version;
pid_t announced_process;
bool is_own_kind;
bool misses_large_counts;
Clock::time_point started;
std::uint64_t started_ticks;

void read_version() {
  // Enough for any library, also one of another kind.
  static std::array<char, 16384> whole;
  int length = 0;
  if (library.get_library_version != nullptr) library.get_library_version(whole.data(), &length);
  std::memcpy(version.data(), whole.data(),
              std::min(std::strcspn(whole.data(), "\n"), version.size() - 1));
}

// In hexadecimal, since JSON cannot hold all that a file's name can.
void write_text(ProcessFile& file, const char* key, std::string_view text) {
  file.print(R"(,"%s":")", key);
  for (const char c : text) file.print("%02x", static_cast<unsigned char>(c));
  file.print("\"");
}

// Times are whole nanoseconds, since the application's locale may write a decimal comma.
void write_process(ProcessFile& file, const char* state, double run_s = 0) {
  file.print(R"({"type":"process","state":"%s","rank":%d,"ranks":%d,"run_s":%.0fe-9)"
             R"(,"misses_large_counts":%s)",
             state, library.world_rank, library.world_size, 1e9 * run_s,
             misses_large_counts ? "true" : "false");
  // The file that was started. A program may put anything into argv[0], also its arguments.
  const char* program = value_of<const char*>(getauxval(AT_EXECFN));
  write_text(file, "program", program != nullptr ? basename(program) : "");
  write_text(file, "version", version.data());
  file.print("}\n");
}

void write_state(const char* state, bool is_last) {
  ProcessFile file(is_last);
  write_process(file, state);
}

void write_and_clear(ProcessFile& file, std::size_t call, CallTotals& all, double tick_s) {
  // MPI_Bcast_init gives "MPI_Bcast (persistent)".
  const bool holds_starts = call >= call_count;
  std::string_view name = call_names[call % call_count];
  if (holds_starts) name = name.substr(0, name.rfind("_init"));
  for (std::size_t size_class = 0; size_class < size_classes; ++size_class) {
    for (Totals& each : all[size_class]) {
      if (each.count == 0) continue;
      const Totals totals = std::exchange(each, {});
      file.print(R"({"type":"calls","call":"%.*s%s","size_class":%)" PRId64
                 R"(,"ranks":%d,"count":%)" PRId64 R"(,"sizes":%)" PRId64 R"(,"bytes":%)" PRId64
                 R"(,"time_s":%.0fe-9})"
                 "\n",
                 static_cast<int>(name.size()), name.data(), holds_starts ? " (persistent)" : "",
                 (std::int64_t{1} << size_class) / 2, totals.ranks, totals.count, totals.sizes,
                 totals.bytes, 1e9 * tick_s * static_cast<double>(totals.ticks));
    }
  }
}

void write_and_clear(ProcessFile& file, Counters& counters, double tick_s) {
  for (std::size_t call = 0; call < counters.totals.size(); ++call) {
    CallTotals* totals = counters.totals[call];
    if (totals != nullptr && totals != &counters.unreported)
      write_and_clear(file, call, *totals, tick_s);
  }
  for (int index = 0; index < 2 * library.world_size; ++index) {
    if (counters.traffic[index].count == 0) continue;
    const Traffic traffic = std::exchange(counters.traffic[index], {});
    const bool is_fetched = index >= library.world_size;
    const int other = index % library.world_size;
    file.print(R"({"type":"traffic","from":%d,"to":%d,"count":%)" PRId64 R"(,"bytes":%)" PRId64
               "}\n",
               is_fetched ? other : library.world_rank, is_fetched ? library.world_rank : other,
               traffic.count, traffic.bytes);
  }
}

// Why the profiler saw no start of MPI in this process; null if nothing suggests that it should.
const char* state_without_calls() {
  auto* initialized =
      reinterpret_cast<decltype(&PMPI_Initialized)>(next_symbol("PMPI_Initialized", nullptr));
  if (initialized == nullptr) {
    constexpr std::array rank_variables{"PMI_RANK", "PMIX_RANK", "PALS_RANKID"};
    return std::ranges::any_of(rank_variables, std::getenv) ? "without_mpi" : nullptr;
  }
  const bool is_known = library.find(nullptr);
  read_version();
  int has_started = 0;
  initialized(&has_started);
  if (has_started != 0) return "bypassed";
  return is_known ? "idle" : "idle_foreign";
}

[[gnu::destructor]] void finish_at_exit() {
  // Some programs end without MPI_Finalize.
  finish_recording(false);
  if (announced_process != 0 || profile_folder() == nullptr) return;
  const char* state = state_without_calls();
  if (state != nullptr && create_shared_file(state)) write_state(state, true);
}

}  // namespace

bool announce_process(const void* caller) {
  if (announced_process == getpid()) return is_own_kind;
  hide_absent_calls(caller);
  if (profile_folder() == nullptr) return false;
  announced_process = getpid();
  is_own_kind = library.find(caller);
  read_version();
  // A library that is newer than the profiler's has calls that a program may use for everything.
  constexpr std::string_view large_send = "MPI_Send_c";
  misses_large_counts = is_own_kind && std::ranges::count(call_names, large_send) == 0 &&
                        next_symbol(large_send.data(), caller) != nullptr;
  create_process_file();
  write_state(is_own_kind ? "starting" : "foreign", !is_own_kind);
  return is_own_kind;
}

void start_recording() {
  write_state("running", false);
  started = Clock::now();
  started_ticks = ticks();
  is_recording = true;
}

void finish_recording(bool is_finalizing) {
  // A forked child has a copy of its parent's counts.
  if (!is_recording.exchange(false) || getpid() != announced_process) return;
  const double run_s = std::chrono::duration<double>(Clock::now() - started).count();
  const double tick_s =
      run_s / static_cast<double>(std::max<std::uint64_t>(1, ticks() - started_ticks));
  ProcessFile file(true);
  for (Counters* counters = Counters::first(); counters != nullptr; counters = counters->next)
    write_and_clear(file, *counters, tick_s);
  // Last, so that a file without it is known to be cut off.
  const char* state = is_finalizing ? "finalized" : "ended";
  write_process(file, has_lost_counts() ? "out_of_memory" : state, run_s);
}

}  // namespace hopmark::profiler
