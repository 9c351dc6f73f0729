#pragma once

#include <map>
#include <string>
#include <vector>

#include "commands/tune/cases.hpp"
#include "commands/tune/review.hpp"

namespace hopmark::tune {

// Holds some rules against the baseline in fresh launches, and each against the others alone.
class Proof {
 public:
  Proof(Rounds& rounds, const Goal& goal, const Cases& cases, Rules rules);

  // Measures until the rules are proven and no case can be slower, or until other rules look
  // better. It aims to end at `aim_at`, and never goes past `stop_at`. Nothing if it lacked time.
  std::optional<Review> run(double aim_at, double stop_at);

  // The baseline, and the variant with all rules.
  [[nodiscard]] std::vector<std::size_t> variants() const { return {baseline_, tuned_}; }

 private:
  [[nodiscard]] Round round_of(const std::set<CaseId>& open, std::size_t number,
                               double stop_at) const;
  // For a common call that is enough to condemn the rules, since all worked before the search.
  [[nodiscard]] bool fails_tuned(CaseId id) const;
  // Whether the case fails with the rules, and works in `variant`.
  [[nodiscard]] bool breaks(CaseId id, std::size_t variant) const;
  [[nodiscard]] bool has_failure() const;
  [[nodiscard]] Evidence evidence(bool is_early) const;

  Rounds& rounds_;
  const Goal& goal_;
  const Cases& all_;
  Rules rules_;
  std::vector<CaseId> cases_;
  std::size_t baseline_;
  std::size_t tuned_;
  std::map<std::string, std::size_t> without_;  // by variable: the variant that lacks its rules
  std::set<std::string> shown_;                 // variables whose own gain needs no more launches
};

}  // namespace hopmark::tune
