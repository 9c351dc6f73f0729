#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/records.hpp"

// Records on a worker's standard output. Launchers add text of their own there, put prefixes on
// lines and may tear them, so each record is marked, numbered and followed by its checksum.
namespace hopmark {

// Starts a line on which a worker that has long made no progress says what it was doing.
constexpr std::string_view stall_mark = "hopmark has stalled";

// The last words of a worker whose library has taken an address on the GPU for one on the host.
constexpr std::string_view gpu_fault_mark =
    "the library has no support for GPU memory in this call: it touched the buffer from the CPU. "
    "Use memory=managed or pinned, or another library";

class WireWriter {
 public:
  // The line for a record. A record whose loss would change a verdict is sent twice.
  std::string frame(const Record& record);

 private:
  std::uint64_t sequence_ = 0;
};

class WireReader {
 public:
  static bool is_marked(std::string_view line);

  // The record's JSON; nothing for a line that is unmarked, torn or a repeat.
  std::optional<std::string_view> read(std::string_view line);

  [[nodiscard]] std::uint64_t lost() const { return lost_; }

 private:
  std::uint64_t expected_ = 0;
  std::uint64_t lost_ = 0;
};

}  // namespace hopmark
