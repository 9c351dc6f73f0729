#include "results/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/units.hpp"
#include "results/excerpt.hpp"
#include "results/method.hpp"
#include "results/summary.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

void require_next(std::size_t id, std::size_t count, std::string_view what) {
  if (id != count)
    throw BadRecord(fmt::format("{0} {1} comes where {0} {2} is due", what, id, count));
}

void require_known(std::size_t id, std::size_t count, std::string_view what) {
  if (id >= count) throw BadRecord(fmt::format("no line before it describes {} {}", what, id));
}

void require_room(std::size_t variants, std::size_t cases) {
  constexpr std::size_t most = max_variants * max_cases;
  if (variants > max_variants && variants * cases > most)
    throw BadRecord(fmt::format("its variants have more cases than the limit of {} in all", most));
}

bool is_time(double seconds) { return seconds > 1e-18 && seconds < 1e9; }

}  // namespace

void Measurements::fail(record::Failure found) {
  if (!failure || failure->status == Status::unsupported) failure = std::move(found);
}

void Measurements::add_soak(const record::Soak& more) {
  if (!soak) soak.emplace();
  if (__builtin_add_overflow(soak->checked, more.checked, &soak->checked) ||
      __builtin_add_overflow(soak->failed, more.failed, &soak->failed)) {
    throw BadRecord("a count is impossible");
  }
}

void Results::add(Record record) {
  if (!run && !std::holds_alternative<record::Run>(record)) {
    throw BadRecord("the first line, which describes the run, is missing");
  }
  std::visit([this](auto& held) { this->take(std::move(held)); }, record);
}

void Results::show_in_section(std::size_t case_id, const std::string& title) {
  const auto fits = [&](const record::Section& section) {
    return section.title == title &&
           cases[section.cases.front()].benchmark == cases[case_id].benchmark;
  };
  const auto found = std::find_if(sections.rbegin(), sections.rend(), fits);
  (found == sections.rend() ? sections.emplace_back(record::Section{title, {}}) : *found)
      .cases.push_back(case_id);
}

Words Results::variant_labels() const {
  const std::string key = run->vary.value_or("");
  Words labels;
  for (const Variant& variant : variants) {
    std::string label = variant.name.value_or("");
    if (key.starts_with("env.")) label = key.substr(4) + (label.empty() ? " unset" : "=" + label);
    if (key.starts_with(record::axis_key) && variant.name)
      label = key.substr(record::axis_key.size()) + "=" + label;
    if (key == "launcher") label = fmt::format("launcher {}", labels.size() + 1);
    label = variant.label.value_or(label);
    if (std::count(labels.begin(), labels.end(), label) > 0)
      label += fmt::format(" #{}", labels.size() + 1);
    labels.push_back(label);
  }
  return labels;
}

std::size_t Results::setup_of_launch(std::size_t launch) const {
  require_known(launch, launches.size(), "launch");
  return launches[launch].setup;
}

Measurements& Results::measurements(std::size_t setup, std::size_t case_id) {
  require_known(case_id, cases.size(), "case");
  require_known(setup, setups.size(), "setup");
  return variants[setups[setup].variant].cases[case_id];
}

void Results::take(record::Run record) {
  if (run) throw BadRecord("it starts a second run, and a file holds one");
  if (record.values && (record.values->size() < 2 || record.values->size() > max_variants ||
                        record.names.value_or(*record.values).size() != record.values->size()))
    throw BadRecord("its values or their names are impossible");
  run = std::move(record);
}

void Results::take(record::Setup record) {
  require_next(record.id, setups.size(), "setup");
  require_known(record.variant, variants.size() + 1, "variant");
  if (record.variant == variants.size()) {
    // A tuning has one for each candidate.
    constexpr std::size_t most_variants = 64 * max_variants;
    if (variants.size() == most_variants) {
      throw BadRecord(fmt::format("there are more variants than the limit of {}", most_variants));
    }
    require_room(variants.size() + 1, cases.size());
    variants.push_back({record.variant_name, std::vector<Measurements>(cases.size()),
                        method_name(run->method.value_or(1)), false, record.variant_label});
  }
  setups.push_back(std::move(record));
}

void Results::take(record::Planned record) {
  require_next(record.id, cases.size(), "case");
  require_room(variants.size(), cases.size() + 1);
  record.axes.shrink_to_fit();
  cases.push_back({std::move(record.benchmark), std::move(record.axes)});
  for (Variant& variant : variants) variant.cases.emplace_back();
}

void Results::take(record::Section record) {
  for (const std::size_t id : record.cases) require_known(id, cases.size(), "case");
  if (!record.cases.empty()) sections.push_back(std::move(record));
}

void Results::take(record::Launch record) {
  require_next(record.id, launches.size(), "launch");
  require_known(record.setup, setups.size(), "setup");
  launches.push_back(std::move(record));
}

void Results::take(record::Rank record) {
  require_known(record.launch, launches.size(), "launch");
  ranks.push_back(std::move(record));
}

void Results::take(const record::Visit& record) {
  Measurements& found = measurements(setup_of_launch(record.launch), record.case_id);
  if (record.times_s.empty() || !is_time(record.line_s.value_or(1)) ||
      !std::all_of(record.times_s.begin(), record.times_s.end(), is_time)) {
    throw BadRecord("its times are missing or impossible");
  }
  if (std::abs(record.overlap.value_or(0) - 0.5) > 0.5)
    throw BadRecord("its overlap is impossible");
  found.is_exact =
      launches[record.launch].exact == true && (found.is_exact || found.visits.empty());
  found.visits.push_back({static_cast<std::uint32_t>(record.launch),
                          static_cast<float>(mean(record.times_s)),
                          static_cast<float>(record.issue_share.value_or(NAN)),
                          static_cast<float>(record.overlap.value_or(NAN)),
                          static_cast<float>(record.line_s.value_or(NAN))});
  if (is_time(record.copy_s.value_or(0)))
    found.copies_s.push_back(static_cast<float>(*record.copy_s));
  if (is_time(record.staging_s.value_or(0)))
    found.stagings_s.push_back(static_cast<float>(*record.staging_s));
  found.working_set_bytes = record.working_set_bytes;
  if (record.disturbed.value_or(false)) ++found.disturbed_visits;
  if (record.slowest_rank && record.slowest_ratio) {
    found.slowest_ratios[*record.slowest_rank].push_back(*record.slowest_ratio);
  }
}

void Results::take(const record::Tail& record) {
  Measurements& found = measurements(setup_of_launch(record.launch), record.case_id);
  for (const auto& [seconds, count] : record.counts) {
    if (count <= 0 || count > INT32_MAX) throw BadRecord("a count is impossible");
    found.tail[seconds] += count;
  }
}

void Results::take(const record::Soak& record) {
  const std::size_t setup = setup_of_launch(record.launch);
  Measurements& found = measurements(setup, record.case_id);
  found.add_soak(record);
  if (record.failed > 0)
    found.fail({setup, record.case_id, Status::wrong, record.first_failure.value_or("")});
}

template <class Body>
Body& Results::body_as(std::string_view kind) {
  if (auto* held = std::get_if<Body>(&body)) return *held;
  throw BadRecord(fmt::format("no line before it describes a {}", kind));
}

// A further one only adds a failure.
void Results::take(record::Search record) {
  if (body.index() == 0) body = SwitchResults{record.threshold, std::nullopt};
  auto& failure = body_as<SwitchResults>("search").failure;
  if (!failure) failure = std::move(record.failure);
}

void Results::take(const record::Probe& record) {
  body_as<SwitchResults>("search").probes.push_back(record);
}

void Results::take(record::TuningVariable record) {
  body_as<SwitchResults>("search").variables.push_back(std::move(record));
}

void Results::take(record::Scan record) {
  require_known(0, setups.size(), "setup");
  if (body.index() > 0) throw BadRecord("it starts a second scan or search, and a file holds one");
  if (record.hosts.size() < 2 || record.absent > record.hosts.size() - 2 ||
      record.hosts.size() > max_hosts || !(record.threshold > 0)) {
    throw BadRecord(fmt::format("a scan has 2 to {} hosts, and a threshold above 0", max_hosts));
  }
  body = ScanResults{std::move(record)};
}

void Results::take(const record::Link& record) {
  auto& links = body_as<ScanResults>("scan");
  require_known(std::max(record.a, record.b), links.header.hosts.size(), "host");
  if (record.a == record.b) throw BadRecord("a link needs two hosts");
  const HostPair pair = pair_of(record.a, record.b);
  if (record.status.value_or(Status::ok) != Status::ok) {
    links.failures.try_emplace(pair, record);
    return;
  }
  const double latency_s = record.latency_s.value_or(0);
  const double byte_s = 1 / record.bytes_per_s.value_or(HUGE_VAL);
  if (!is_time(latency_s) || !is_time(byte_s))
    throw BadRecord("its figures are missing or impossible");
  links.times.push_back({pair, static_cast<float>(latency_s), static_cast<float>(byte_s),
                         record.alone == true ? 1U : 0U});
}

void Results::take(record::UnattributedFailure record) {
  body_as<ScanResults>("scan").unattributed.push_back(std::move(record));
}

double ProfileResults::time_s() const {
  double total_s = 0;
  for (const record::Calls& each : calls) total_s += each.time_s;
  return total_s;
}

void Results::take(record::Profile record) {
  if (body.index() > 0) throw BadRecord("it starts a second profile, and a file holds one");
  if (record.ranks < 1 || record.processes < 1 || !(record.run_s >= 0))
    throw BadRecord("its figures are impossible");
  body = ProfileResults{std::move(record)};
}

void Results::take(record::Calls record) {
  if (record.count < 1 || std::min({record.sizes, record.bytes, record.size_class}) < 0 ||
      record.ranks < 0 || !(record.time_s == 0 || is_time(record.time_s / 1e6)))
    throw BadRecord("its figures are impossible");
  body_as<ProfileResults>("profile").calls.push_back(std::move(record));
}

void Results::take(const record::Traffic& record) {
  auto& profile = body_as<ProfileResults>("profile");
  if (std::min(record.from, record.to) < 0 ||
      std::max(record.from, record.to) >= profile.header.ranks ||
      std::min(record.count, record.bytes) < 0)
    throw BadRecord("its figures are impossible");
  profile.traffic.push_back(record);
}

void Results::take(record::Like record) {
  if (body.index() > 0 || !(record.time_s > 0))
    throw BadRecord("it does not fit the lines before it");
  body = LikeResults{std::move(record)};
}

void Results::take(record::Weight record) {
  if (!(record.time_s >= 0 && record.repetitions >= 0))
    throw BadRecord("its figures are impossible");
  body_as<LikeResults>("profile").weights.push_back(std::move(record));
}

// The samples of the search stay in the file, and are no part of what it says.
void Results::keep_outcome_of(const record::Tuning& record) {
  const std::vector<std::size_t>& shown = record.variants.value();
  if (shown.empty() || shown.size() > 2) throw BadRecord("it names no baseline and settings");
  for (const std::size_t variant : shown) require_known(variant, variants.size(), "variant");
  std::vector<record::Section> kept;
  std::vector<std::size_t> measured;
  std::set<std::size_t> seen;
  for (const std::size_t index : record.sections.value_or(std::vector<std::size_t>())) {
    require_known(index, sections.size(), "section");
    for (const std::size_t id : kept.emplace_back(sections[index]).cases) {
      if (status_of(variants[shown.front()].cases[id]) && seen.insert(id).second)
        measured.push_back(id);
    }
  }
  sections = std::move(kept);
  *this = excerpt_of(*this, shown, measured);
}

void Results::take(record::Tuning record) {
  if (record.variants && !tuning) keep_outcome_of(record);
  if (tuning || variants.size() != (record.settings.empty() ? 1 : 2))
    throw BadRecord("it does not fit the lines before it");
  tuning = TuningResults{std::move(record)};
}

TuningResults& Results::tuning_so_far() {
  if (!tuning) throw BadRecord("no line before it describes a tuning");
  return *tuning;
}

void Results::take(record::Failure record) {
  if (record.status == Status::ok) throw BadRecord("a failure cannot have the status ok");
  Measurements& found = measurements(record.setup, record.case_id);
  if (record.status == Status::unsupported && !found.visits.empty()) {
    record.status = Status::crash;
    record.detail = "it had worked, and then: " + record.detail;
  }
  found.fail(std::move(record));
}

}  // namespace hopmark
