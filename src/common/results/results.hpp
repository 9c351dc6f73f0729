#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/records.hpp"
#include "protocol/scan_task.hpp"

namespace hopmark {

// A visit, reduced to what analysis needs.
struct VisitTime {
  std::uint32_t launch;
  float time_s;
  float issue_share;  // NaN where the benchmark has none
  float overlap;      // likewise
  float line_s;       // NaN where the ranks share no memory
};

// For a tool that gives its slowest rank's time, but not its number.
constexpr int unnamed_rank = -1;

// All that the records say of one case in one variant.
struct Measurements {
  std::vector<VisitTime> visits;
  std::size_t disturbed_visits = 0;
  bool is_exact = false;  // all visits are from a simulation whose times cannot vary
  std::optional<record::Failure> failure;
  std::int64_t working_set_bytes = 0;
  std::map<int, std::vector<double>> slowest_ratios;  // by the rank that was slowest in a visit
  std::map<double, std::int64_t> tail;
  std::optional<record::Soak> soak;
  std::vector<float> copies_s;  // beside visits to a case in GPU memory
  std::vector<float> stagings_s;

  // For figures that another tool printed.
  double rounding = 0;  // as a share of the time
  bool is_below_precision = false;
  bool is_per_message = false;
  int messages = 1;      // of the case's size, in the tool's own bandwidth
  double bus_bytes = 0;  // in its bus bandwidth

  // The first failure stands, but a finding outranks `unsupported`.
  void fail(record::Failure found);
  void add_soak(const record::Soak& more);
};

// What tells an imported table from others of its case.
struct Marks {
  std::vector<std::size_t> words;  // around it, as ascending hashes
  std::int64_t nodes = 0;          // if its log says how many
};

struct Variant {
  std::optional<std::string> name;
  std::vector<Measurements> cases;
  std::string method{};  // how its times were taken: results/method.hpp
  bool is_from_other_tool = false;
  std::optional<std::string> label{};  // from --names
  Axes setting{};                      // that all its cases have beside their own axes

  [[nodiscard]] std::optional<std::string> shown_name() const { return label ? label : name; }
  [[nodiscard]] Case whole(Case which) const {
    which.axes.insert(which.axes.end(), setting.begin(), setting.end());
    return which;
  }
};

// A link's record, reduced: a scan may have fifty million.
struct LinkTime {
  HostPair pair;
  float latency_s;
  float byte_s;  // the time that each byte adds
  std::uint32_t times_alone;
};

struct ScanResults {
  record::Scan header;
  std::vector<LinkTime> times{};
  std::map<HostPair, record::Link> failures{};  // the first of each pair
  std::vector<record::UnattributedFailure> unattributed{};

  [[nodiscard]] std::size_t present() const { return header.hosts.size() - header.absent; }
};

struct SwitchResults {
  double threshold;
  std::optional<std::string> failure;
  std::vector<record::Probe> probes{};
  std::vector<record::TuningVariable> variables{};
};

struct ProfileResults {
  record::Profile header;
  std::vector<record::Calls> calls{};
  std::vector<record::Traffic> traffic{};

  [[nodiscard]] double time_s() const;
};

struct LikeResults {
  record::Like header;
  std::vector<record::Weight> weights{};
};

struct TuningResults {
  record::Tuning header;
  std::vector<record::Rule> rules{};
  std::vector<record::Trial> trials{};
};

// A run's records, gathered by case. All analysis starts here, whether they come from a worker or
// from a file.
class Results {
 public:
  // Throws BadRecord for a record that doesn't fit those before it.
  void add(Record record);

  // Puts the case into the section of its benchmark that has this title.
  void show_in_section(std::size_t case_id, const std::string& title);

  // Names for people, all different; empty where nothing was varied.
  [[nodiscard]] Words variant_labels() const;
  [[nodiscard]] const SwitchResults* search() const { return std::get_if<SwitchResults>(&body); }
  [[nodiscard]] const ScanResults* scan() const { return std::get_if<ScanResults>(&body); }
  [[nodiscard]] const ProfileResults* profile() const { return std::get_if<ProfileResults>(&body); }
  [[nodiscard]] const LikeResults* like() const { return std::get_if<LikeResults>(&body); }
  [[nodiscard]] std::map<std::string, std::string> labels() const {
    return run && run->labels ? *run->labels : std::map<std::string, std::string>();
  }
  [[nodiscard]] bool is_complete() const { return end && end->complete; }

  std::optional<record::Run> run;
  std::vector<record::Setup> setups;
  std::vector<Case> cases;
  std::vector<record::Section> sections;
  std::vector<record::Launch> launches;
  std::vector<record::Rank> ranks;
  std::vector<Variant> variants;
  // What the command that made the file found beyond its cases.
  std::variant<std::monostate, SwitchResults, ScanResults, ProfileResults, LikeResults> body;
  std::optional<TuningResults> tuning;  // beside the body, since it may be for a profile
  std::optional<std::string> why_no_turns;
  Words notes;
  Words reported_failures;  // those of a log's notes that tell of an error or a crash
  std::optional<record::End> end;
  bool is_imported = false;
  std::vector<std::shared_ptr<const Marks>> marks;  // by case; only imported ones have any

 private:
  void take(record::Run record);
  void take(record::Setup record);
  void take(record::Planned record);
  void take(record::Section record);
  void take(record::Launch record);
  void take(record::Rank record);
  void take(const record::Visit& record);
  void take(const record::Tail& record);
  void take(const record::Soak& record);
  void take(record::Failure record);
  void take(record::Note record) { notes.push_back(std::move(record.text)); }
  void take(record::NoTurns record) { why_no_turns = std::move(record.reason); }
  void take(record::End record) { end = std::move(record); }
  void take(record::Search record);
  void take(record::Scan record);
  void take(const record::Link& record);
  void take(record::UnattributedFailure record);
  void take(const record::Probe& record);
  void take(record::TuningVariable record);
  void take(record::Profile record);
  void take(record::Calls record);
  void take(const record::Traffic& record);
  void take(record::Like record);
  void take(record::Weight record);
  void take(record::Tuning record);
  void take(record::Rule record) { tuning_so_far().rules.push_back(std::move(record)); }
  void take(record::Trial record) { tuning_so_far().trials.push_back(std::move(record)); }
  static void take(const record::Process& /*record*/) {}
  static void take(const record::Candidate& /*record*/) {}
  static void take(const record::Stages& /*record*/) {}
  static void take(const record::Working& /*record*/) {}
  static void take(const record::Refusal& /*record*/) {}
  static void take(const record::Waiting& /*record*/) {}

  template <class Body>
  Body& body_as(std::string_view kind);
  void keep_outcome_of(const record::Tuning& record);
  TuningResults& tuning_so_far();
  Measurements& measurements(std::size_t setup, std::size_t case_id);
  [[nodiscard]] std::size_t setup_of_launch(std::size_t launch) const;
};

}  // namespace hopmark
