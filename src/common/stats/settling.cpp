#include "stats/settling.hpp"

#include <algorithm>
#include <cmath>

#include "stats/median.hpp"

namespace hopmark {
namespace {

constexpr std::size_t profiles_kept = 9;
// Two stages agree if they differ by less than their noise explains, within these bounds.
constexpr double least_tolerance = 0.02;
constexpr double most_tolerance = 0.10;

}  // namespace

void Settling::add(const std::vector<double>& stages_s, double noise, bool is_audit) {
  if (audits_.empty()) least_length_ = static_cast<int>(stages_s.size()) - 1;
  least_length_ = std::max(0, least_length_ - 1);
  std::deque<Profile>& kept = is_audit ? audits_ : visits_;
  Profile& profile = kept.emplace_back(Profile{{}, static_cast<float>(noise)});
  for (const double seconds : stages_s)
    profile.logs.push_back(static_cast<float>(std::log(seconds)));
  if (kept.size() > profiles_kept) kept.pop_front();
}

// The median keeps one disturbed visit from lengthening all later ones.
bool Settling::disagree(std::size_t early, std::size_t late) const {
  std::vector<double> differences;
  std::vector<double> noises;
  for (const auto* kept : {&audits_, &visits_}) {
    for (const Profile& profile : *kept) {
      if (late >= profile.logs.size()) continue;
      differences.push_back(profile.logs[early] - profile.logs[late]);
      noises.push_back(profile.noise);
    }
  }
  const double error = std::min(2 * median(noises), most_tolerance) / std::sqrt(noises.size());
  return std::abs(median(differences)) > std::max(error, least_tolerance);
}

int Settling::next_length() const {
  std::size_t stages = 0;
  for (const Profile& audit : audits_) stages = std::max(stages, audit.logs.size());
  for (std::size_t early = stages; early-- > 0;) {
    for (std::size_t late = early + 1; late < stages; ++late) {
      if (disagree(early, late)) return std::max(least_length_, static_cast<int>(early) + 1);
    }
  }
  return least_length_;
}

}  // namespace hopmark
