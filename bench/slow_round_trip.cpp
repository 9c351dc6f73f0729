// Preloaded, makes each round trip of SLOW_BYTES take SLOW_PERCENT longer, through MPI's
// profiling interface. With 0 it costs the same and slows nothing, which gives the baseline.
// Each send of NOISY_BYTES waits one to four times 3 µs, drawn anew every 50 ms for all jobs alike.

#include <mpi.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>

namespace {

using Clock = std::chrono::steady_clock;

int setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : std::atoi(text);
}

const int slow_bytes = setting("SLOW_BYTES");
const int slow_percent = setting("SLOW_PERCENT");
const int noisy_bytes = setting("NOISY_BYTES");

Clock::time_point sent;
// Paid in lumps, since a tenth of a small round trip is less than a reading of the clock.
Clock::duration debt;
constexpr auto lump = std::chrono::microseconds(1);

void wait_noisily() {
  const Clock::time_point now = Clock::now();
  const auto period =
      static_cast<std::uint64_t>(now.time_since_epoch() / std::chrono::milliseconds(50));
  const std::uint64_t lot = period * period * 0x9e3779b97f4a7c15 >> 62;
  while (Clock::now() < now + std::chrono::microseconds(3 * (1 + lot))) {
  }
}

}  // namespace

// The libraries' headers name the parameters differently.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int MPI_Send(const void* buffer, int count, MPI_Datatype type, int to, int tag,
                        MPI_Comm comm) {
  if (count == noisy_bytes && count > 0) wait_noisily();
  if (count == slow_bytes && to == 1) sent = Clock::now();
  return PMPI_Send(buffer, count, type, to, tag, comm);
}

extern "C" int MPI_Recv(void* buffer, int count, MPI_Datatype type, int from, int tag,
                        MPI_Comm comm, MPI_Status* status) {
  const int code = PMPI_Recv(buffer, count, type, from, tag, comm, status);
  if (count != slow_bytes || from != 1) return code;
  const Clock::time_point received = Clock::now();
  debt += (received - sent) * slow_percent / 100;
  if (debt < lump) return code;
  Clock::time_point now = received;
  while (now < received + debt) now = Clock::now();
  debt -= now - received;
  return code;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
