#include "analysis/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "stats/median.hpp"

namespace hopmark {
namespace {

constexpr std::size_t most_variants = 64;

void require_next(std::size_t id, std::size_t count, std::string_view what) {
  if (id != count)
    throw BadRecord(fmt::format("{0} {1} comes where {0} {2} is due", what, id, count));
}

void require_known(std::size_t id, std::size_t count, std::string_view what) {
  if (id >= count) throw BadRecord(fmt::format("no line before it describes {} {}", what, id));
}

bool is_time(double seconds) { return seconds > 1e-18 && seconds < 1e9; }

}  // namespace

void Results::add(Record record) {
  if (!run && !std::holds_alternative<record::Run>(record)) {
    throw BadRecord("the first line, which describes the run, is missing");
  }
  std::visit([this](auto& held) { this->take(std::move(held)); }, record);
}

std::size_t Results::variant_of_setup(std::size_t setup) const {
  require_known(setup, setups.size(), "setup");
  return variant_by_setup_[setup];
}

std::size_t Results::setup_of_launch(std::size_t launch) const {
  require_known(launch, launches.size(), "launch");
  return launches[launch].setup;
}

Measurements& Results::measurements(std::size_t setup, std::size_t case_id) {
  require_known(case_id, cases.size(), "case");
  return variants[variant_of_setup(setup)].cases[case_id];
}

void Results::take(record::Run record) {
  if (run) throw BadRecord("it starts a second run, and a file holds one");
  run = std::move(record);
}

void Results::take(record::Setup record) {
  require_next(record.id, setups.size(), "setup");
  const auto known = std::find_if(variants.begin(), variants.end(),
                                  [&](const Variant& each) { return each.name == record.variant; });
  variant_by_setup_.push_back(static_cast<std::size_t>(known - variants.begin()));
  if (known == variants.end()) {
    if (variants.size() == most_variants) {
      throw BadRecord(fmt::format("there are more variants than the limit of {}", most_variants));
    }
    variants.push_back({record.variant, std::vector<Measurements>(cases.size())});
  }
  setups.push_back(std::move(record));
}

void Results::take(record::Planned record) {
  require_next(record.id, cases.size(), "case");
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
  if (record.times_s.empty() ||
      !std::all_of(record.times_s.begin(), record.times_s.end(), is_time)) {
    throw BadRecord("its times are missing or impossible");
  }
  found.visits.push_back({static_cast<std::uint32_t>(record.launch),
                          static_cast<float>(mean_without_stalls(record.times_s)),
                          static_cast<float>(record.issue_share.value_or(NAN))});
  found.working_set_bytes = record.working_set_bytes;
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
  std::optional<record::Soak>& total = measurements(setup, record.case_id).soak;
  if (!total) total.emplace();
  if (__builtin_add_overflow(total->checked, record.checked, &total->checked) ||
      __builtin_add_overflow(total->failed, record.failed, &total->failed)) {
    throw BadRecord("a count is impossible");
  }
  if (record.failed > 0) {
    take(record::Failure{setup, record.case_id, Status::wrong, record.first_failure.value_or("")});
  }
}

// The first failure stands, but a finding outranks `unsupported`.
void Results::take(record::Failure record) {
  if (record.status == Status::ok) throw BadRecord("a failure cannot have the status ok");
  std::optional<record::Failure>& known = measurements(record.setup, record.case_id).failure;
  if (!known || known->status == Status::unsupported) known = std::move(record);
}

}  // namespace hopmark
