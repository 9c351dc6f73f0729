#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/environment.hpp"
#include "launch/held_file.hpp"
#include "launch/installation.hpp"
#include "protocol/records.hpp"
#include "store/redactor.hpp"

namespace hopmark {

// How the user wants ranks started.
struct LaunchOptions {
  std::string library;  // empty for the default
  std::optional<int> ranks;
  std::optional<int> ranks_per_host;
  Words hosts;
  Words host_notes;
  std::string host_file;  // that they were read from
  std::optional<std::string> launcher;
  Variables environment;
  Words unset;  // variables that the ranks are not to inherit

  std::string platform;        // SimGrid's description of a cluster
  bool on_every_host = false;  // one rank, unless `ranks` is given

  static constexpr int default_ranks = 2;

  // Those that were named, or else those of the Slurm allocation.
  [[nodiscard]] Words hosts_to_use() const;
  // Unless the launcher or a scan decides it.
  [[nodiscard]] int rank_count() const;
};

// A host, and how many consecutive ranks it gets.
struct HostShare {
  std::string host;
  int ranks;
};

// All that it takes to start one worker.
struct Setup {
  // Returns the path of a file with `text`. The record of the launcher has `name` in its place.
  std::string hold(const std::string& name, const std::string& text);

  Worker worker;
  Words hosts;                    // those that get ranks, where hopmark chose them
  std::vector<HostShare> shares;  // as `launcher` was told them
  std::multimap<std::string, std::shared_ptr<HeldFile>> files;
  record::Setup record;
  Words launcher;
  Words worker_command;   // follows it, and lacks only the job
  Variables environment;  // the launcher's
  bool pins = false;
  bool may_load_another = false;  // library than its worker was built for, as the user has asked
  Redactor redactor;              // knows the secrets in all of the above
  std::optional<int> ranks;       // how many must come up
  Words notes;                    // what hopmark has set unasked
};

// `symmetric_bytes` is what an OpenSHMEM worker will allocate. Throws UserError.
Setup make_setup(const Worker& worker, const LaunchOptions& options, bool oversubscribe,
                 std::int64_t symmetric_bytes);

}  // namespace hopmark
