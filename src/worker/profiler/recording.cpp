#include "profiler/recording.hpp"

#include <unistd.h>
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include "profiler/counters.hpp"

namespace hopmark::profiler {

std::atomic<bool> is_recording;

namespace {

using Clock = std::chrono::steady_clock;

// Plain arrays, since the file may be written while the program's objects are being destroyed.
std::array<char, 4096> path;
std::array<char, 256> host;
std::array<char, 256> version;
std::span<const char* const> call_names;
pid_t process;
Clock::time_point started;
std::uint64_t started_ticks;

// Its first line, with nothing that JSON would need escaped.
void make_plain(std::array<char, 256>& text) {
  text[std::min(std::strcspn(text.data(), "\n"), text.size() - 1)] = '\0';
  for (char& c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (c != '\0' && (code < ' ' || code > '~' || c == '"' || c == '\\')) c = ' ';
  }
}

void read_version() {
  // Enough for any library, also one of another kind.
  static std::array<char, 16384> whole;
  int length = 0;
  if (library.get_library_version != nullptr) library.get_library_version(whole.data(), &length);
  std::memcpy(version.data(), whole.data(), version.size());
  make_plain(version);
}

// Times are whole nanoseconds, since the application's locale may write a decimal comma.
void write_process(std::FILE* file, int rank, double run_s, bool is_finalizing) {
  std::fprintf(
      file,
      R"({"type":"process","rank":%d,"ranks":%d,"host":"%s","version":"%s","run_s":%.0fe-9,"finalized":%s})"
      "\n",
      rank, library.world_size, host.data(), version.data(), 1e9 * run_s,
      is_finalizing ? "true" : "false");
}

void write_calls(std::FILE* file, const Counters& counters, double tick_s) {
  for (std::size_t call = 0; call < call_names.size(); ++call) {
    for (std::size_t size_class = 0; size_class < size_classes; ++size_class) {
      for (const Totals& totals : counters.totals[call][size_class]) {
        if (totals.count == 0) continue;

        std::fprintf(
            file,
            R"({"type":"calls","call":"%s","size_class":%)" PRId64 R"(,"ranks":%d,"count":%)" PRId64
            R"(,"sizes":%)" PRId64 R"(,"bytes":%)" PRId64 R"(,"time_s":%.0fe-9})"
            "\n",
            call_names[call], (std::int64_t{1} << size_class) / 2, totals.ranks, totals.count,
            totals.sizes, totals.bytes, 1e9 * tick_s * static_cast<double>(totals.ticks));
      }
    }
  }
}

void write_traffic(std::FILE* file, const Counters& counters) {
  for (int index = 0; index < 2 * library.world_size; ++index) {
    const Traffic& traffic = counters.traffic[index];
    if (traffic.count == 0) continue;
    const bool is_fetched = index >= library.world_size;
    const int other = index % library.world_size;
    std::fprintf(file,
                 R"({"type":"traffic","from":%d,"to":%d,"count":%)" PRId64 R"(,"bytes":%)" PRId64
                 "}\n",
                 is_fetched ? other : library.world_rank, is_fetched ? library.world_rank : other,
                 traffic.count, traffic.bytes);
  }
}

// Some programs end without MPI_Finalize.
[[gnu::destructor]] void finish_at_exit() { finish_recording(false); }

}  // namespace

void start_recording(const void* caller, std::span<const char* const> names) {
  const char* folder = std::getenv("HOPMARK_PROFILE");
  if (folder == nullptr) return;
  const bool is_own_kind = library.find(caller);
  read_version();
  gethostname(host.data(), host.size() - 1);
  make_plain(host);
  process = getpid();
  std::snprintf(path.data(), path.size(), "%s/%s-%d-%d", folder, host.data(), library.world_rank,
                process);
  if (!is_own_kind) {
    if (std::FILE* file = std::fopen(path.data(), "wx")) {
      write_process(file, -1, 0, true);
      std::fclose(file);
    }
    return;
  }
  call_names = names;
  started = Clock::now();
  started_ticks = ticks();
  is_recording = true;
}

void finish_recording(bool is_finalizing) {
  // A forked child has a copy of its parent's counts.
  if (!is_recording.exchange(false) || getpid() != process) return;
  const double run_s = std::chrono::duration<double>(Clock::now() - started).count();
  const double tick_s =
      run_s / static_cast<double>(std::max<std::uint64_t>(1, ticks() - started_ticks));
  std::FILE* file = std::fopen(path.data(), "wx");
  if (file == nullptr) return;
  for (const Counters* counters = Counters::first(); counters != nullptr;
       counters = counters->next) {
    write_calls(file, *counters, tick_s);
    write_traffic(file, *counters);
  }
  // Last, so that a file without it is known to be cut off.
  write_process(file, library.world_rank, run_s, is_finalizing);
  std::fclose(file);
}

}  // namespace hopmark::profiler
