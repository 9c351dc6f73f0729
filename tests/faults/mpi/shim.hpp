#pragma once

#include <mpi.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>
#include <string_view>

#include "../fault.hpp"

// Injects faults through MPI's profiling interface. Messages are struck where they are received,
// which is the same for every mode of sending. FAULT=trace prints each call's name once, and
// complains of any that breaks the standard's rules.
namespace faults {

inline long bytes_of(int count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (type != MPI_DATATYPE_NULL) PMPI_Type_size_x(type, &size);
  return size * count;
}

inline int world_rank() {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline bool strikes(int count, MPI_Datatype type) {
  return fault.strikes(bytes_of(count, type), world_rank());
}

inline void trace(const char* call) {
  static const bool is_on = fault.kind == "trace";
  if (!is_on) return;
  static std::mutex mutex;
  static std::set<std::string_view> called;
  const std::scoped_lock lock(mutex);
  if (called.insert(call).second) std::fprintf(stderr, "%s;\n", call);
}

// FAULT=background completes a nonblocking call 200 µs after its start, whatever the rank does.
inline Clock::time_point background_ends;

inline void start_in_background() {
  if (fault.kind == "background") background_ends = Clock::now() + std::chrono::microseconds(200);
}

// FAULT=narrow computes in a narrower type: it cuts ints to 16 bits, rounds doubles to floats,
// and takes the last bit from floats and the sign from chars.
// It returns a copy, which lives until the next call.
inline const void* narrowed(const void* buffer, int count, MPI_Datatype type) {
  if (fault.kind != "narrow" || bytes_of(count, type) != fault.bytes) return buffer;
  static std::vector<char> copy;
  copy.resize(static_cast<std::size_t>(fault.bytes));
  const auto each = [&]<class T>(T /*kind*/, const auto& narrow) {
    std::transform(static_cast<const T*>(buffer), static_cast<const T*>(buffer) + count,
                   reinterpret_cast<T*>(copy.data()),
                   [&](T value) { return static_cast<T>(narrow(value)); });
  };
  if (type == MPI_INT) each(0, [](int value) { return static_cast<short>(value); });
  if (type == MPI_INT64_T) each(0L, [](long value) { return value & 0xffff0000ffff; });
  if (type == MPI_DOUBLE) each(0.0, [](double value) { return static_cast<float>(value); });
  if (type == MPI_FLOAT) each(0U, [](unsigned bits) { return bits & ~1U; });
  if (type == MPI_SIGNED_CHAR) each('0', [](char value) { return value & 0x7f; });
  return copy.data();
}

// The buffers that completing a request is to corrupt.
inline std::map<MPI_Request, void*> doomed;
inline std::map<MPI_Request, void*> doomed_each_time;

inline void corrupt(void* buffer) {
  if (fault.kind == "corrupt") static_cast<char*>(buffer)[fault.offset] ^= 0x10;
}

inline void* destination(void* buffer, bool is_struck) {
  if (!is_struck || fault.kind != "drop") return buffer;
  // A call may receive other messages beside the one that it is struck for.
  constexpr long widest_stride = 32;
  constexpr long room_for_others = 1 << 20;
  // Made once, since several threads may receive.
  static std::vector<char> nowhere(
      static_cast<std::size_t>(fault.bytes * widest_stride + room_for_others));
  return nowhere.data();
}

// Each makes a call that receives into the buffer that `call` is given.
int receive_now(void* buffer, bool is_struck, const auto& call) {
  const int code = call(destination(buffer, is_struck));
  if (is_struck) corrupt(buffer);
  return code;
}

int receive_later(std::map<MPI_Request, void*>& list, const MPI_Request* request, void* buffer,
                  bool is_struck, const auto& call) {
  const int code = call(destination(buffer, is_struck));
  if (is_struck) list[*request] = buffer;
  return code;
}

}  // namespace faults
