#include "engine/floor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <random>

#include <filesystem>
#include "base/machine.hpp"
#include "base/units.hpp"
#include "buffers/memory.hpp"

namespace hopmark {
namespace {

constexpr std::size_t shared_bytes = 4096;
// Lines differ by where the cache keeps them, and neighbours are fetched in pairs.
constexpr std::size_t words_between_lines = 32;
constexpr std::size_t lines_used = shared_bytes / 8 / words_between_lines;
constexpr std::uint64_t trips_per_line = 2;

// The ranks raise each line's counter in turn, rank 0 to the odd numbers.
void bounce(std::uint64_t* words, int rank, std::uint64_t start) {
  for (std::size_t line = 0; line < lines_used; ++line) {
    const std::atomic_ref<std::uint64_t> counter(words[line * words_between_lines]);
    for (std::uint64_t value = start; value < start + 2 * trips_per_line; value += 2) {
      if (rank == 0) counter.store(value + 1, std::memory_order_release);
      const std::uint64_t awaited = value + (rank == 0 ? 2 : 1);
      while (counter.load(std::memory_order_acquire) != awaited) {
      }
      if (rank == 1) counter.store(value + 2, std::memory_order_release);
    }
  }
}

}  // namespace

// The page has no name in /dev/shm, where a launch that is killed would leave it behind.
SharedLines::SharedLines(Team& world) {
  const bool creates = world.rank() == 0;
  const std::string own_name = creates ? fmt::format("hopmark-{}", std::random_device()()) : "";
  int descriptor = creates ? memfd_create(own_name.c_str(), MFD_CLOEXEC) : -1;
  const bool exists = descriptor >= 0 && posix_fallocate(descriptor, 0, shared_bytes) == 0;
  const std::string name = world.first_text(exists ? own_name : "");
  const std::string path =
      world.first_text(exists ? fmt::format("/proc/{}/fd/{}", getpid(), descriptor) : "");
  const std::string host = host_name();
  const bool is_near = world.first_text(host) == host;
  // Another container may have the same host name, and another process of that number.
  std::error_code absent;
  if (!creates && is_near &&
      std::filesystem::read_symlink(path, absent).string().starts_with("/memfd:" + name + " ")) {
    descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC);
  }
  world.barrier();
  if (descriptor < 0) return;
  void* page = mmap(nullptr, shared_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  close(descriptor);
  if (page != MAP_FAILED && !name.empty()) words_ = static_cast<std::uint64_t*>(page);
}

SharedLines::~SharedLines() {
  if (words_ != nullptr) munmap(words_, shared_bytes);
}

std::optional<double> SharedLines::one_way_s(Team& team, const Clock& clock) const {
  if (team.any(words_ == nullptr && team.rank() < 2)) return std::nullopt;
  const std::uint64_t first_value =
      team.of_rank_0(team.rank() == 0 ? std::atomic_ref(*words_).load() : 0);
  // The best of a few passes, since one may be interrupted.
  constexpr std::uint64_t passes = 3;
  double best_s = HUGE_VAL;
  for (std::uint64_t pass = 0; pass < passes && team.rank() < 2; ++pass) {
    const double start = clock();
    bounce(words_, team.rank(), first_value + pass * 2 * trips_per_line);
    best_s = std::min(best_s, clock() - start);
  }
  best_s = team.of_rank_0(best_s);
  if (best_s <= 0) return std::nullopt;
  return best_s / (2 * trips_per_line * lines_used);
}

// Within the core's own cache: at a size that overflows it, libraries would beat the floor.
double memcpy_bytes_per_s(const Clock& clock) {
  constexpr std::size_t bytes = 64 * kibi;
  constexpr int copies = 16;
  constexpr int trials = 8;
  HostMemory memory;
  std::uint8_t* data = memory.take(2 * bytes);
  std::memset(data, 1, bytes);
  double best_s = HUGE_VAL;
  for (int trial = 0; trial < trials; ++trial) {
    const double start = clock();
    for (int copy = 0; copy < copies; ++copy) {
      std::memcpy(data + bytes, data, bytes);
      std::atomic_signal_fence(std::memory_order_seq_cst);  // keeps every copy
    }
    best_s = std::min(best_s, clock() - start);
  }
  return best_s > 0 ? copies * bytes / best_s : 0;
}

}  // namespace hopmark
