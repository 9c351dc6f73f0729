// Comparisons as JSON and CSV.

#include <algorithm>

#include "commands/compare/view.hpp"

namespace hopmark {
namespace {

Json change_object(const Case& which, const Variant& variant, const Change& change) {
  Json object = Json::object();
  object["benchmark"] = which.benchmark;
  object["axes"] = axes_to_json(which.axes);
  object["variant"] = or_null(variant.shown_name());
  object["ratio"] = figure_or_null(change.ratio);
  object["low"] = change.interval ? figure_or_null(change.interval->low) : Json();
  object["high"] = change.interval ? figure_or_null(change.interval->high) : Json();
  object["verdict"] = to_string(change.verdict);
  object["old_s"] = figure_or_null(change.old_s);
  object["new_s"] =
      change.old_s && change.ratio ? figure_or_null(*change.old_s * *change.ratio) : Json();
  object["launches"] = change.launches;
  object["detail"] = change.detail.empty() ? Json() : Json(change.detail);
  return object;
}

}  // namespace

DataList comparison_list(const ComparisonSet& set) {
  Words keys;
  const Json example = change_object({}, {}, {});
  for (const auto& item : example.items()) keys.push_back(item.key());
  return {
      "comparisons",
      [&set](const auto& emit) {
        const Results& results = set.results;
        for (const Comparison& comparison : set.comparisons) {
          for (std::size_t id = 0; id < results.cases.size(); ++id) {
            emit(change_object(results.cases[id], results.variants[comparison.sides.new_variant],
                               comparison.changes[id]));
          }
        }
      },
      keys, axes_of(set.results.cases)};
}

}  // namespace hopmark
