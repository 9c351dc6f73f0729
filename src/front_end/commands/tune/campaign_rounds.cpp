#include "commands/tune/campaign_rounds.hpp"

#include <algorithm>

#include "base/clock.hpp"
#include "launch/interrupt.hpp"

namespace hopmark::tune {

namespace {

class RoundSchedule final : public Schedule {
 public:
  RoundSchedule(const RunOptions& options, const Round& round, const Timetable& timetable,
                const Results& results)
      : Schedule(options), round_(round), timetable_(timetable), results_(results) {}

  [[nodiscard]] Attention attention(std::size_t variant, CaseId id) const override {
    const auto its = round_.cases.find(variant);
    if (its == round_.cases.end() || !its->second.contains(id)) return Attention::none;
    const auto has_failure = [&](CaseId each) {
      return results_.variants[variant].cases[each].failure.has_value();
    };
    // The last open cases of a proof have a whole launch to fill with their visits.
    if (!round_.is_search) return Attention::close;
    const bool is_out = variant != round_.baseline && std::ranges::any_of(its->second, has_failure);
    return is_out ? Attention::none : Attention::usual;
  }
  [[nodiscard]] std::size_t baseline() const override { return round_.baseline; }
  [[nodiscard]] bool may_fail(std::size_t variant) const override { return variant > 0; }
  [[nodiscard]] bool is_rough() const override { return round_.is_search; }
  // A proof needs several launches in any case, and then shows a change of several percent.
  [[nodiscard]] double share_for_visits() const override { return 0.25; }
  [[nodiscard]] Position position(std::size_t /*rounds*/, double /*elapsed_s*/) const override {
    return {(steady_seconds() - timetable_.started_at) / timetable_.budget_s, round_.name};
  }
  [[nodiscard]] std::string budget_warning(double /*round_s*/) const override { return ""; }

 private:
  const Round& round_;
  const Timetable& timetable_;
  const Results& results_;
};

}  // namespace

VariantSpec variant_of(const Variables& settings, const LaunchOptions& launch) {
  VariantSpec variant;
  for (const auto& [name, value] : settings) {
    if (!launch.environment.contains(name))
      variant.overrides.push_back({Override::Kind::variable, name, value});
  }
  return variant;
}

std::size_t CampaignRounds::add_variant(const Rules& rules, const std::string& label) {
  const Settings settings = maker_.of(rules);
  const VariantSpec variant = variant_of(
      label == tuned_label ? folder_.draft_with_script(settings) : folder_.draft(settings),
      options_.launch);
  Setup setup =
      make_setup(worker_, variant.applied_to(options_.launch), options_.measure.oversubscribe, 0);
  setup.record.variant_name = variant.name();
  setup.record.variant_label = label;
  return campaign_.add_variant(std::move(setup));
}

bool CampaignRounds::measure(const Round& round) {
  RunOptions once = options_;
  once.launches = 1;
  once.measure.budget_s = round.stop_at - steady_seconds();
  if (is_interrupted() || once.measure.budget_s <= 0) return false;
  RoundSchedule schedule(once, round, timetable_, results());
  return campaign_.follow(schedule).is_complete;
}

}  // namespace hopmark::tune
