#include "commands/report/collection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/units.hpp"
#include "results/summary.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"

namespace hopmark {
namespace {

// A page is for others, who need no more of a path than tells the files apart.
Words short_names(const Words& paths) {
  const auto last_parts = [](const std::string& path, std::size_t count) {
    Words parts = split(std::filesystem::absolute(path).lexically_normal().string(), '/');
    std::erase(parts, "");
    if (!parts.empty() && parts.back().ends_with(".jsonl"))
      parts.back() = std::filesystem::path(parts.back()).stem();
    return join(
        {parts.end() - static_cast<std::ptrdiff_t>(std::min(count, parts.size())), parts.end()},
        "/");
  };
  constexpr std::size_t most_parts = 4;
  for (std::size_t count = 1; count <= most_parts; ++count) {
    Words names;
    for (const std::string& path : paths) names.push_back(last_parts(path, count));
    if (std::set(names.begin(), names.end()).size() == names.size()) return names;
  }
  Words names;
  for (const std::string& path : paths)
    names.push_back(fmt::format("{} #{}", last_parts(path, 1), names.size() + 1));
  return names;
}

}  // namespace

Collection::Collection(const Words& paths, double threshold) {
  const Words names = short_names(paths);
  std::optional<Merger> merger;
  for (std::size_t index = 0; index < paths.size(); ++index) {
    Results results = read_results(paths[index]);
    const Floor floor(results);
    const std::size_t first_side = sides.size();
    for (const std::string& variant : results.variant_labels()) {
      const bool is_taken =
          std::ranges::count(sides, variant, &Side::label) + std::ranges::count(names, variant) > 0;
      const std::string label = is_taken ? fmt::format("{} ({})", variant, names[index]) : variant;
      sides.push_back({variant.empty() ? names[index] : label, index});
    }
    if (sides.size() > max_variants) {
      throw UserError(
          fmt::format("a page holds at most {} files and variants. Put repeats of one run in a "
                      "folder, and name that.",
                      max_variants));
    }
    // Links take no part in merging, and are too many to copy.
    auto body = std::exchange(results.body, {});
    if (merger) {
      merger->add_variants(results);
    } else {
      merger.emplace(results);
    }
    results.body = std::move(body);
    sources.push_back({names[index], std::move(results), floor, first_side});
  }
  merged = merger.value().take();
  compare_sides(threshold);
}

std::optional<std::size_t> Collection::baseline_of(std::size_t case_id) const {
  for (std::size_t side = 0; side < sides.size(); ++side) {
    if (has_time(merged.variants[side].cases[case_id])) return side;
  }
  return std::nullopt;
}

const Change* Collection::change_of(std::size_t side, std::size_t case_id) const {
  const auto found = comparisons_.find({baseline_of(case_id).value_or(side), side});
  if (found == comparisons_.end() || !found->second.changes[case_id].ratio) return nullptr;
  return &found->second.changes[case_id];
}

void Collection::compare_sides(double threshold) {
  std::set<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t id = 0; id < merged.cases.size(); ++id) {
    const std::size_t baseline = baseline_of(id).value_or(sides.size());
    for (std::size_t side = baseline + 1; side < sides.size(); ++side) {
      if (has_time(merged.variants[side].cases[id])) pairs.emplace(baseline, side);
    }
  }
  for (const bool is_interleaved : {true, false}) {
    std::vector<Sides> chosen;
    for (const auto& [baseline, side] : pairs) {
      if ((sides[baseline].source == sides[side].source) == is_interleaved)
        chosen.push_back({baseline, side});
    }
    for (Comparison& comparison : compare(merged, chosen, {threshold, is_interleaved})) {
      comparisons_.emplace(std::pair(comparison.sides.old_variant, comparison.sides.new_variant),
                           std::move(comparison));
    }
  }
}

}  // namespace hopmark
