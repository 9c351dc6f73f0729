#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/text.hpp"
#include "catalog/case.hpp"

namespace hopmark {

enum class Status { ok, wrong, hang, crash, unsupported };

std::string to_string(Status status);

// What a worker tells the front end, and what a results file holds: docs/results-format.md.
namespace record {

constexpr int format_version = 1;
// Raised when a change in how cases are timed may move their figures: docs/method.md.
constexpr int method_version = 3;
constexpr std::string_view simulated_clock = "simulated";

// Starts the key of --vary where the values of an axis are compared.
constexpr std::string_view axis_key = "set.";

struct Run {
  int format = format_version;
  std::string hopmark;
  std::string started;
  Words command;
  std::uint64_t seed = 0;
  bool oversubscribe = false;
  std::optional<std::string> vary{};  // the key of --vary
  bool may_stop_early = false;        // so its comparisons must allow for looking several times
  std::optional<int> method{};        // 1 where it is absent
  std::optional<std::map<std::string, std::string>> labels{};
  // Where an axis is varied: its values, the baseline first, and the user's names for them.
  std::optional<Words> values{};
  std::optional<Words> names{};
};

// One way to start one worker.
struct Setup {
  std::size_t id = 0;
  std::size_t variant = 0;
  std::optional<std::string> variant_name;  // as typed, so two may be equal
  std::string api;
  std::string library;
  Words launcher;
  std::map<std::string, std::string> environment;
  std::optional<std::string> variant_label{};  // from --names
};

struct Planned {
  std::size_t id = 0;
  std::string benchmark;
  Axes axes;
};

// Cases that are shown together.
struct Section {
  std::string title;
  std::vector<std::size_t> cases;
};

struct Launch {
  std::size_t id = 0;
  std::size_t setup = 0;
  std::size_t round = 0;  // in each round, each variant gives each case at most one launch
  std::string started;
  std::string version;
  int ranks = 0;
  std::string clock;
  double clock_step_s = 0;
  std::optional<double> clock_cost_s{};
  std::int64_t cache_bytes = 0;
  std::optional<double> memcpy_bytes_per_s{};
  std::optional<std::string> library_path{};         // the file that the ranks have loaded
  std::optional<std::string> loaded_digest{};        // of the paths of all that rank 0 has loaded
  std::optional<std::vector<std::int64_t>> peers{};  // rank 0's partners unless the user names them
  std::optional<bool> exact{};          // a simulation that gives the same times in every launch
  std::optional<std::string> kernel{};  // of rank 0
  // Equal for the launches that stayed alive together, and took turns at each visit.
  std::optional<std::size_t> group{};
};

struct Rank {
  std::size_t launch = 0;
  int rank = 0;
  std::string host;
  std::string cpu;
  std::string cpus;
  int numa_node = 0;
  // Each by its lowest CPU; absent where the rank may move among several.
  std::optional<int> core{};
  std::optional<int> cache{};
  std::optional<int> socket{};
  // Only where it has taken a GPU.
  std::optional<std::string> gpu{};
  std::optional<std::string> gpu_id{};
  std::optional<std::string> gpu_driver{};
};

// The samples of one checked visit to a case.
struct Visit {
  std::size_t launch = 0;
  std::size_t case_id = 0;
  std::int64_t repetitions = 0;
  std::vector<double> times_s;
  std::int64_t working_set_bytes = 0;
  std::optional<double> line_s;  // a cache line's way between the two ranks, just after the samples
  std::optional<bool> disturbed;  // other work took a rank's core during the visit or around it
  std::optional<double> issue_share;
  std::optional<double> overlap;    // the share of the time that hides behind computing
  std::optional<double> compute_s;  // of that computing alone
  std::optional<double> overall_s;  // of both together
  std::optional<int> slowest_rank;
  std::optional<double> slowest_ratio;  // its time over the mean of all ranks
  std::optional<double> fastest_ratio;
  std::optional<double> mean_ratio;  // of the mean over the ranks, where the time is the slowest's

  std::optional<std::int64_t> warm_up;  // repetitions before the samples
  std::optional<double> copy_s;         // of the size, between the case's two kinds of memory
  std::optional<double>
      staging_s;  // of copying it from the GPU to the host, and from there to the GPU
};

// How often single operations took each time, in seconds to three digits.
struct Tail {
  std::size_t launch = 0;
  std::size_t case_id = 0;
  std::map<double, std::int64_t> counts;
};

// A visit that checked every transfer and timed none.
struct Soak {
  std::size_t launch = 0;
  std::size_t case_id = 0;
  std::int64_t checked = 0;
  std::int64_t failed = 0;
  std::optional<std::string> first_failure;
};

struct Failure {
  std::size_t setup = 0;
  std::size_t case_id = 0;
  Status status = Status::crash;
  std::string detail;
};

// The file is that of a search for protocol switches. Its cases of n - 1 and n bytes are suspects.
struct Search {
  double threshold = 0;                  // the smallest step that counts
  std::optional<std::string> failure{};  // why steps may be missing
};

// Whether a send of this size stayed incomplete until its receive was posted.
struct Probe {
  std::size_t launch = 0;
  std::int64_t size = 0;
  bool waits = false;
};

// Setting a variable moved the rendezvous switch at `size`.
struct TuningVariable {
  std::int64_t size = 0;
  std::string variable;
  std::int64_t value = 0;
  std::int64_t moved_to = 0;
};

// The file is that of a scan. Links number its hosts from 0.
struct Scan {
  Words hosts;
  std::int64_t size = 0;  // of the messages that measure bandwidth
  std::size_t rounds = 0;
  double threshold = 0;    // by which a suspect is slower than comparable hosts or links
  std::size_t absent = 0;  // the last so many hosts had no rank
  std::optional<std::string> memory{};  // absent for the host's
};

// One checked measurement between two hosts: its figures, or else how it failed.
struct Link {
  std::size_t a = 0;
  std::size_t b = 0;
  std::optional<double> latency_s{};
  std::optional<double> bytes_per_s{};
  std::optional<bool> alone{};  // it was measured again, with no other pair at work
  std::optional<Status> status{};
  std::optional<std::string> detail{};
};

// A hang or a crash in a scan that no pair could be blamed for, since it did not recur.
struct UnattributedFailure {
  Status status = Status::crash;
  std::string detail;
};

// The file is the profile of an application.
struct Profile {
  Words command;              // the names of the launcher and of the ranks' executables
  std::optional<int> status;  // absent if hopmark was killed before the command ended
  int ranks = 0;              // of its largest job
  int processes = 0;          // that have reported
  double run_s = 0;           // from MPI_Init to MPI_Finalize, summed over those
  std::optional<int> jobs{};
  std::optional<double> jobs_s{};  // a rank's mean time in each job, summed over the jobs
};

// An application's calls of one function, with sizes above half of `size_class` and up to it.
struct Calls {
  std::string call;
  std::int64_t size_class = 0;
  int ranks = 0;  // of the communicator; 0 for none, or for many different ones
  std::int64_t count = 0;
  std::int64_t sizes = 0;  // their sum
  std::int64_t bytes = 0;
  double time_s = 0;
};

// Its point-to-point and one-sided messages between two ranks of the world.
struct Traffic {
  int from = 0;
  int to = 0;
  std::int64_t count = 0;
  std::int64_t bytes = 0;
};

// The run's cases were chosen from a profile.
struct Like {
  std::string profile;
  double time_s = 0;  // in MPI, summed over its ranks
};

// What the case with these axes stands for in that profile.
struct Weight {
  std::string benchmark;
  Axes axes;
  double time_s = 0;
  double repetitions = 0;  // of the case, summed over the ranks
};

// The file is that of `tune`.
struct Tuning {
  std::map<std::string, std::string> settings;  // as env.sh sets them; empty for one that it unsets
  std::optional<std::string> folder;            // absent if nothing was written
  double threshold = 0;
  std::size_t launches = 0;  // of the whole command
  // What its outcome rests on: the baseline and, if any were proven, the settings. Where these are
  // absent, the file has nothing else.
  std::optional<std::vector<std::size_t>> variants{};
  std::optional<std::vector<std::size_t>> sections{};
};

// Where one of those settings applies.
struct Rule {
  std::string variable;
  std::string value;
  std::optional<std::string> benchmark{};  // absent for all
  // Only for a line of a rules file: its ranks, and its sizes from `from` up to just below `to`.
  std::optional<int> ranks{};
  std::int64_t from = 0;
  std::optional<std::int64_t> to{};
  // The time with it over that with only the other settings, in the case that gains most.
  std::optional<double> ratio{};
  std::optional<double> low{};
  std::optional<double> high{};
  std::optional<std::string> best_case{};

  bool operator==(const Rule&) const = default;
};

// How one value of one variable fared in the search.
struct Trial {
  std::string variable;
  std::string value;
  std::size_t launches = 0;
  std::string outcome;
  std::optional<std::string> detail{};
};

// The variants could not take turns, and are launched one after the other from here on.
struct NoTurns {
  std::string reason;
};

struct Note {
  std::string text;
};

// The last record of a run or, from a worker, of a launch.
struct End {
  std::string reason;
  bool complete = true;
  double elapsed_s = 0;
};

// The rest pass only from a worker to the front end.

// The case that the ranks are about to start or are still making progress in.
struct Working {
  std::size_t case_id = 0;
  // In a scan the case is a step, and these of its pairs are about to start.
  std::optional<std::size_t> first{};
  std::optional<std::size_t> count{};
};

// The ranks sleep while another launch has its turn.
struct Waiting {};

// A size at which a search has seen the time step, or sends begin to wait for their receives.
struct Candidate {
  std::int64_t size = 0;
  bool is_rendezvous = false;
};

// How the time of a repetition went over a visit: stats/settling.hpp.
struct Stages {
  std::size_t case_id = 0;
  std::vector<double> each_s{};
  double noise = 0;
  bool is_audit = false;
};

// From the profiler to the front end: a step in the life of one process.
// - starting, running: it is in MPI_Init or MPI_Session_init, or past that;
// - finalized, ended, out_of_memory: these follow its counts;
// - foreign, bypassed: it uses a library of another kind, or passes the profiler by;
// - idle, idle_foreign, without_mpi: it ended without having started MPI.
struct Process {
  std::string state;
  int rank = 0;
  int ranks = 0;
  double run_s = 0;
  bool misses_large_counts = false;  // its library has them, and the profiler's had none
  // Both in hexadecimal.
  std::string program{};
  std::string version{};
};

// The set-up cannot measure.
struct Refusal {
  std::string reason;
};

}  // namespace record

using Record =
    std::variant<record::Run, record::Setup, record::Planned, record::Section, record::Launch,
                 record::Rank, record::Visit, record::Tail, record::Soak, record::Failure,
                 record::Note, record::End, record::Search, record::Probe, record::TuningVariable,
                 record::Scan, record::Link, record::UnattributedFailure, record::Working,
                 record::Candidate, record::Stages, record::Refusal, record::Profile, record::Calls,
                 record::Traffic, record::Like, record::Weight, record::Process, record::Tuning,
                 record::Rule, record::Trial, record::Waiting, record::NoTurns>;

using RecordSink = std::function<void(const Record&)>;

class BadRecord : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One line of JSON, without its line end.
std::string encode(const Record& record);

// The current time as records give it: "2026-01-31T12:00:00Z".
std::string timestamp();

}  // namespace hopmark
