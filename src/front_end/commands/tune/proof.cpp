#include "commands/tune/proof.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "base/units.hpp"
#include "campaign/campaign.hpp"
#include "campaign/execute.hpp"
#include "results/summary.hpp"
#include "stats/difference.hpp"

namespace hopmark::tune {

namespace {

// Goes on while a case may yet turn out to be slower, or to gain something worth telling.
class ProofSchedule final : public Schedule {
 public:
  ProofSchedule(const RunOptions& options, double threshold, double aim_s)
      : Schedule(options), threshold_(threshold), aim_s_(aim_s) {}

  [[nodiscard]] std::string budget_warning(double /*round_s*/) const override { return ""; }

 private:
  [[nodiscard]] bool trusts_one_simulation() const override { return true; }

  std::string reconsider(const Results& results, std::size_t rounds, double elapsed_s) override {
    constexpr std::size_t most_rounds = 33;
    if (rounds >= most_rounds || elapsed_s > aim_s_) return "the proof has had its time";
    if (!is_look(rounds)) return "";
    const Comparison found =
        compare(results, against_first(results), {.threshold = threshold_}).front();
    const double least_gain = (found.count(Verdict::faster) == 0 ? 1 : 4) * threshold_;
    const auto is_open = [&](const Change& change) {
      return change.verdict == Verdict::unclear && change.ratio &&
             (*change.ratio > 1 + 2 * threshold_ || *change.ratio < 1 - least_gain);
    };
    const bool has_loss = found.count(Verdict::slower) + found.count(Verdict::missing) > 0;
    return !has_loss && std::ranges::any_of(found.changes, is_open) ? "" : "the proof is done";
  }

  double threshold_;
  double aim_s_;
};

}  // namespace

Recording record_campaign(const RunOptions& options, const Preparation& prepared,
                          Schedule& schedule, Progress& progress) {
  std::vector<Record> records;
  Journal journal([&](const Record& record) { records.push_back(record); }, progress);
  begin_run(options, journal);
  records.clear();
  run_campaign(options, prepared, schedule, journal, progress);
  records.pop_back();
  return {std::move(records), journal.take_results()};
}

VariantSpec variant_of(const Variables& settings, const LaunchOptions& launch) {
  VariantSpec variant;
  for (const auto& [name, value] : settings) {
    if (!launch.environment.contains(name))
      variant.overrides.push_back({Override::Kind::variable, name, value});
  }
  return variant;
}

std::vector<Selection> with_sizes_between(std::vector<Selection> selections,
                                          const Results& baseline, const Rules& rules) {
  for (std::size_t index = 0; index < selections.size(); ++index) {
    Selection& selection = selections[index];
    std::set<std::int64_t> sizes;
    for (const CaseId id : baseline.sections.at(index).cases) {
      if (baseline.cases[id].has(axis::size)) sizes.insert(baseline.cases[id].number(axis::size));
    }
    if (sizes.empty() || selection.settings.contains(axis::digest)) continue;
    for (const std::vector searched(sizes.begin(), sizes.end());
         const std::int64_t& size : std::span(searched).subspan(1))
      sizes.insert(size_between(*std::prev(&size), size));
    for (const record::Rule& rule : rules) {
      if (rule.benchmark != selection.benchmark || !rule.to) continue;
      if (rule.from > 0 && rule.from < *sizes.begin()) sizes.insert(rule.from);
      if (const std::int64_t last = (*rule.to - 1) / 8 * 8; last > *sizes.rbegin())
        sizes.insert(last);
    }
    selection.settings[axis::size] = fmt::format("{}", fmt::join(sizes, ","));
  }
  return selections;
}

Recording measure_proof(RunOptions options, const Variables& settings, double threshold,
                        double aim_s, double most_s, const Installation& installation,
                        Progress& progress) {
  options.variants = {{}, variant_of(settings, options.launch)};
  options.variants[0].label = "baseline";
  options.variants[1].label = "tuned";
  Preparation prepared = prepare_run(options, installation);
  for (Setup& setup : prepared.setups) setup.notes.clear();  // the baseline has had them
  options.measure.budget_s = most_s;
  ProofSchedule schedule(options, threshold, aim_s);
  return record_campaign(options, prepared, schedule, progress);
}

}  // namespace hopmark::tune
