#include "stats/settling.hpp"

#include <algorithm>
#include <cmath>

#include "stats/median.hpp"

namespace hopmark {
namespace {

constexpr std::ptrdiff_t profiles_kept = 9;
// A stage agrees with the later ones if it differs by less than this, or than noise explains.
constexpr double least_tolerance = 0.02;
// With one or two visits, a slow start cannot be told from noise. More than this is taken for one.
constexpr double most_tolerance = 0.15;

// The typical change between neighbours among the last stages, which one step does not move.
double roughness(const std::vector<float>& logs) {
  std::vector<double> changes{0};
  for (std::size_t stage = std::max<std::size_t>(1, logs.size() / 2); stage < logs.size(); ++stage)
    changes.push_back(std::abs(logs[stage] - logs[stage - 1]));
  return median(changes);
}

}  // namespace

void Settling::add(const std::vector<double>& stages_s, double noise, bool is_audit) {
  if (audits_.empty()) least_length_ = static_cast<int>(stages_s.size()) - 1;
  least_length_ = std::max(0, least_length_ - 1);
  std::deque<Profile>& kept = is_audit ? audits_ : visits_;
  Profile& profile = kept.emplace_back(Profile{{}, static_cast<float>(noise)});
  for (const double seconds : stages_s)
    profile.logs.push_back(static_cast<float>(std::log(seconds)));
  // A short visit says nothing of the later stages, so it takes the place of no long one.
  for (auto old = kept.begin(); old != kept.end();) {
    const auto covers_it = [&](const Profile& newer) {
      return is_audit || newer.logs.size() >= old->logs.size();
    };
    const bool is_replaced = std::count_if(old + 1, kept.end(), covers_it) >= profiles_kept;
    old = is_replaced ? kept.erase(old) : old + 1;
  }
}

// The later stages have agreed among themselves, so their median is the long loop's time. The
// median over visits keeps a disturbed one from lengthening all later ones.
bool Settling::differs_from_later(std::size_t stage) const {
  std::vector<double> differences;
  std::vector<double> noises;
  for (const auto* kept : {&audits_, &visits_}) {
    for (const auto& [logs, noise] : *kept) {
      if (stage + 1 >= logs.size()) continue;
      differences.push_back(
          logs[stage] -
          median({logs.begin() + static_cast<std::ptrdiff_t>(stage) + 1, logs.end()}));
      if (kept == &audits_) noises.push_back(std::max<double>(noise, roughness(logs)));
    }
  }
  const double centre = median(differences);
  const double root = std::sqrt(differences.size());
  double tolerance = std::min(3 * median(noises), most_tolerance) / root;
  if (differences.size() >= 3) {
    // 2.5 standard errors of a median, from the deviations around it.
    for (double& difference : differences) difference = std::abs(difference - centre);
    tolerance = std::max(tolerance, 2.5 * 1.25 * 1.48 * median(differences) / root);
  }
  return std::abs(centre) > std::max(tolerance, least_tolerance);
}

int Settling::next_length() const {
  int length = 0;
  for (const Profile& audit : audits_)
    length = std::max(length, static_cast<int>(audit.logs.size()) - 1);
  while (length > least_length_ && !differs_from_later(static_cast<std::size_t>(length) - 1))
    --length;
  return length;
}

}  // namespace hopmark
