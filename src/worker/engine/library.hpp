#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/clock.hpp"
#include "buffers/memory.hpp"
#include "catalog/case.hpp"
#include "catalog/members.hpp"
#include "engine/kernel.hpp"
#include "ranks/control_channel.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// What a kernel is built from. `TeamType` gives it the library's handle on its ranks.
template <class TeamType>
struct KernelInputs {
  const Case& which;
  TeamType& team;
  Memory& memory;
  std::int64_t cache_bytes;
  bool may_share_cores;
  Memory* like_peers = nullptr;  // this rank's memory of the other side's kind, if it has any
};

// What a simulated rank has in place of this machine's clock and name.
struct Simulation {
  Clock clock;
  std::function<void(double)> sleep;
  std::string host;
  bool is_exact;  // no time of this machine enters the model
};

// A communication library, initialized for as long as this object lives.
class Library {
 public:
  Library() = default;
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  virtual ~Library() = default;

  [[nodiscard]] virtual std::string version() const = 0;
  [[nodiscard]] virtual double startup_s() const { return 0; }
  // The address of one of its functions, which tells from which file it was loaded.
  [[nodiscard]] virtual const void* code_address() const = 0;
  [[nodiscard]] virtual std::optional<Simulation> simulation() const { return std::nullopt; }
  // Empty unless the library is known not to take addresses on a GPU.
  [[nodiscard]] virtual std::string why_no_gpu_memory() const { return ""; }
  virtual Team& world() = 0;
  virtual ControlChannel& control() { throw Unsupported("the library has no messages"); }
  // The team of `members`; nothing on the other ranks. All ranks call it.
  virtual std::unique_ptr<Team> team_of(const Members& members) = 0;
  // Precedes each visit on all ranks, for a library whose memory they must allocate together.
  virtual void reserve(std::int64_t /*bytes*/) {}
  // A barrier of all ranks, in which those that wait leave their cores to the others.
  virtual void rest() = 0;
  // Throws Unsupported.
  virtual std::unique_ptr<Kernel> make_kernel(const KernelInputs<Team>& inputs) = 0;
  // For a case of p2p.pingpong.
  virtual std::unique_ptr<ProbeKernel> make_probe(const KernelInputs<Team>& /*inputs*/) {
    throw Unsupported("the library has no receives");
  }
};

using LibraryStarter = std::function<std::unique_ptr<Library>(bool with_threads)>;

}  // namespace hopmark
