#pragma once

#include <map>
#include <optional>
#include <vector>

#include "catalog/plan.hpp"
#include "stats/settling.hpp"

namespace hopmark {

// Decides in each round how long the visits to each case are. All variants get the same length, so
// that it favours none.
class VisitLengths {
 public:
  void learn(std::size_t setup, const record::Stages& stages);
  // Ends a round that took `round_s`, and settles the next.
  void end_round(double round_s);

  [[nodiscard]] bool is_audit_round() const { return is_audit_round_; }
  // The stage with which a visit may end; none while the case has had no audit.
  [[nodiscard]] std::optional<int> stage_of(std::size_t setup, CaseId id) const;
  // The same, but at most that with which it takes a fraction of a millisecond.
  [[nodiscard]] std::optional<int> rough_stage_of(std::size_t setup, CaseId id) const;

 private:
  struct Need {
    Settling settling;
    double each_s = 0;

    [[nodiscard]] int stage() const;
  };
  struct Learned {
    std::map<std::size_t, Need> by_setup;
    bool is_new = false;
    std::optional<int> stage;
    double each_s = 0;
  };

  std::vector<Learned> cases_;
  bool is_audit_round_ = true;
  double audits_s_ = 0;
  double all_s_ = 0;
};

}  // namespace hopmark
