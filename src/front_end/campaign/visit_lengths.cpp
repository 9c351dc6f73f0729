#include "campaign/visit_lengths.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hopmark {

// The caches take a few repetitions to recover from a new payload, and more when the cores move
// apart. Only audits would show that, and single repetitions are too noisy for so few of them.
int VisitLengths::Need::stage() const {
  constexpr int after_eight_repetitions = 4;
  constexpr double affordable_s = 0.01;
  return std::max(settling.next_length(),
                  std::clamp(std::ilogb(affordable_s / each_s), 0, after_eight_repetitions));
}

void VisitLengths::learn(std::size_t setup, const record::Stages& stages) {
  cases_.resize(std::max(cases_.size(), stages.case_id + 1));
  Learned& learned = cases_[stages.case_id];
  const bool has_own = stages.is_audit || learned.by_setup.contains(setup);
  if (!has_own && learned.by_setup.empty()) return;
  // A variant that joins later goes with the first until it has had an audit.
  Need& need = has_own ? learned.by_setup[setup] : learned.by_setup.begin()->second;
  need.settling.add(stages.each_s, stages.noise, stages.is_audit);
  if (has_own) learned.each_s = need.each_s = stages.each_s.back();
  learned.is_new = true;
}

void VisitLengths::end_round(double round_s) {
  for (Learned& learned : cases_) {
    if (!std::exchange(learned.is_new, false)) continue;
    learned.stage = 0;
    for (const auto& [setup, need] : learned.by_setup)
      learned.stage = std::max(*learned.stage, need.stage());
  }
  constexpr double share_for_audits = 0.15;
  all_s_ += round_s;
  if (is_audit_round_) audits_s_ += round_s;
  is_audit_round_ = audits_s_ < share_for_audits * all_s_;
}

std::optional<int> VisitLengths::stage_of(std::size_t setup, CaseId id) const {
  if (id >= cases_.size() || !cases_[id].stage) return std::nullopt;
  const auto own = cases_[id].by_setup.find(setup);
  if (own == cases_[id].by_setup.end()) return cases_[id].stage;
  // A variant that is a thousand times slower cannot make as many repetitions as the others.
  constexpr int most_stages_for_others = 3;
  return std::min(*cases_[id].stage, own->second.stage() + most_stages_for_others);
}

std::optional<int> VisitLengths::rough_stage_of(std::size_t setup, CaseId id) const {
  constexpr double longest_s = 3e-4;
  // The first repetitions meet cold caches.
  constexpr int least_stage = 3;
  const std::optional<int> stage = stage_of(setup, id);
  if (!stage) return stage;
  return std::min(*stage, std::max(least_stage, std::ilogb(longest_s / cases_[id].each_s)));
}

}  // namespace hopmark
