#include "commands/report/names.hpp"

#include <fmt/format.h>
#include <filesystem>
#include <set>

namespace hopmark {
namespace {

using Side = Collection::Side;

// The first of these in which the sides differ: library, variables, ranks, hosts.
std::string distinction_of(const Provenance& own, const std::vector<Side>& sides) {
  const auto differ = [&](const auto& part) {
    return std::ranges::any_of(sides, [&](const Side& other) {
      return std::invoke(part, other.provenance) != std::invoke(part, own);
    });
  };
  if (differ(&Provenance::main_version)) return own.main_version();
  std::set<std::string> settings;
  for (const Side& side : sides) {
    for (const auto& [name, value] : side.provenance.environment) {
      const auto setting = [&, variable = name](const Provenance& each) {
        return each.environment.contains(variable) ? variable + "=" + each.environment.at(variable)
                                                   : variable + " unset";
      };
      if (differ(setting)) settings.insert(setting(own));
    }
  }
  if (!settings.empty()) return join({settings.begin(), settings.end()}, ", ");
  if (differ(&Provenance::rank_counts)) return own.ranks() + " ranks";
  return differ(&Provenance::hosts_by_rank) ? own.hosts() : "";
}

}  // namespace

Words short_names(const Words& paths) {
  const auto last_parts = [](const std::string& path, std::size_t count) {
    Words parts = split(std::filesystem::absolute(path).lexically_normal().string(), '/');
    std::erase(parts, "");
    for (const char* ending : {".gz", ".jsonl"}) {
      if (!parts.empty() && parts.back().ends_with(ending))
        parts.back() = std::filesystem::path(parts.back()).stem();
    }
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

void label_sides(std::vector<Side>& sides) {
  constexpr std::size_t longest = 60;
  Words labels;
  for (const Side& side : sides) {
    std::string label = side.source->results.variant_labels()[side.variant];
    if (label.empty()) {
      label = sides.size() > 1 ? distinction_of(side.provenance, sides)
                               : side.provenance.main_version();
      if (label.size() > longest) label.clear();
    }
    labels.push_back(label);
  }
  for (std::size_t index = 0; Side & side : sides) {
    side.label = labels[index++];
    if (side.label.empty()) {
      side.label = side.source->name;
    } else if (std::ranges::count(labels, side.label) > 1) {
      side.label += " (" + side.source->name + ")";
    }
  }
}

}  // namespace hopmark
