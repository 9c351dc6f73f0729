#include "commands/compare/comparison_set.hpp"

#include <fmt/format.h>

#include "results/excerpt.hpp"
#include "store/counts.hpp"
#include "store/merge.hpp"

namespace hopmark {

ComparisonSet compare_variants(Results results, CompareOptions options) {
  options.is_interleaved = true;
  ComparisonSet set{with_values_as_variants(std::move(results)), options, {}, {}};
  set.comparisons = compare(set.results, against_first(set.results), set.options);
  set.labels = set.results.variant_labels();
  return set;
}

ComparisonSet compare_files(Results before, Results after, const Words& names,
                            CompareOptions options) {
  const Words variants = before.variant_labels();
  const Words others = after.variant_labels();
  if (variants.empty() || others.empty()) {
    throw UserError(names[variants.empty() ? 0 : 1] +
                    " ends before its first launch. Measure it again.");
  }
  if (variants != others) {
    const auto text_of = [](const Words& labels) {
      return labels.size() > 1 ? "the variants " + listed(labels, 6) : "no variants";
    };
    throw UserError(fmt::format(
        "{} has {}, but {} has {}. To compare the variants within one file, name only that file.",
        names[0], text_of(variants), names[1], text_of(others)));
  }
  append(after.notes,
         assume_rank_counts({{&before.cases, &before.marks}, {&after.cases, &after.marks}}));
  Merger merger(std::move(before));
  merger.add_variants(std::move(after));
  options.is_interleaved = false;
  ComparisonSet set{merger.take(), options, {}, {}};
  std::vector<Sides> sides;
  for (std::size_t index = 0; index < variants.size(); ++index)
    sides.push_back({index, variants.size() + index});
  set.comparisons = compare(set.results, sides, set.options);
  for (const std::string& name : names) {
    for (const std::string& variant : variants)
      set.labels.push_back(variant.empty() ? name : fmt::format("{} ({})", name, variant));
  }
  return set;
}

}  // namespace hopmark
