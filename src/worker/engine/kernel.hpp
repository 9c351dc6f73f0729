#pragma once

#include <cstdint>
#include <stdexcept>

#include "buffers/message.hpp"
#include "buffers/pattern.hpp"

namespace hopmark {

// One rank's part in one case. It owns its buffers and handles, and knows nothing of options,
// clocks or statistics. All ranks of the team make the same calls in the same order, and no rank
// starts `run` or `verify` before all have finished the calls before it.
class Kernel {
 public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  // Writes a fresh payload and poisons the destination.
  virtual void prepare(Pattern pattern) = 0;
  // For a kernel whose repetitions add up: as `prepare`, with values so large that they bear only
  // one repetition. Returns false, on all ranks, if it has done nothing.
  virtual bool prepare_for_one(Pattern /*pattern*/) { return false; }
  // What must precede each `run` but is no part of the time.
  virtual void arm(std::int64_t /*repetitions*/) {}
  // For a kernel whose repetitions are timed one by one, and overwrite their own input: puts it
  // back.
  [[nodiscard]] virtual bool overwrites_input() const { return false; }
  virtual void restore_input() {}
  // The only timed code.
  virtual void run(std::int64_t repetitions) = 0;
  // What must follow each `run` but is no part of the time.
  virtual void finish(std::int64_t /*repetitions*/) {}
  // Checks what the runs since `prepare` have left.
  virtual Check verify() = 0;

  [[nodiscard]] virtual std::int64_t most_repetitions() const { return INT64_MAX; }
  // Whether the engine's own messages take longer while the kernel exists.
  [[nodiscard]] virtual bool slows_other_messages() const { return false; }
};

// A kernel whose repetition has two phases, which the engine times apart in a pass of its own.
class EpochKernel : public Kernel {
 public:
  virtual void issue() = 0;
  virtual void close() = 0;
};

// A kernel that can compute while its transfer is under way.
class OverlapKernel : public Kernel {
 public:
  // What the repetitions of later runs hold. At first that is the transfer and no work.
  virtual void combine(bool transfers, std::int64_t units_of_work) = 0;
};

// A kernel whose repetition is one message, with its receive held back.
class ProbeKernel : public Kernel {
 public:
  // Whether the last send stayed incomplete until then.
  [[nodiscard]] virtual bool has_waited() const = 0;
};

// Thrown on all ranks of the team by a kernel that the library cannot run.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hopmark
