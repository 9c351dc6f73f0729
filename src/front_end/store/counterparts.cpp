#include "store/counterparts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "store/merge.hpp"

namespace hopmark {
namespace {

using Hashes = std::vector<std::size_t>;

// A label is text. A number of that name is part of the case.
bool is_label(const Axes::value_type& setting) {
  return std::holds_alternative<std::string>(setting.second) &&
         std::ranges::any_of(trait_names,
                             [&](const TraitName& name) { return setting.first == name.axis; });
}

Axes label_in(Axes axes) {
  std::erase_if(axes, std::not_fn(is_label));
  return axes;
}

Case with_axes_of(const Axes& label, Case which) {
  std::erase_if(which.axes, is_label);
  which.axes.insert(which.axes.end(), label.begin(), label.end());
  return which;
}

std::size_t common_marks(const Hashes& a, const Hashes& b) {
  std::size_t common = 0;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    if (*x == *y) ++common;
    ++(*x < *y ? x : y);
  }
  return common;
}

std::size_t unshared_marks(const Hashes& a, const Hashes& b) {
  return a.size() + b.size() - 2 * common_marks(a, b);
}

}  // namespace

std::string curve_key_of(const Case& which) {
  return key_of(with_axes_of({}, which.without(axis::size)));
}

bool has_tables_apart(const Results& results, std::optional<Trait> trait) {
  const auto is_sought = [&](const Axes::value_type& setting) {
    return trait ? setting.first == trait_names.at(static_cast<std::size_t>(*trait)).axis
                 : is_label(setting);
  };
  return !results.marks.empty() && std::ranges::any_of(results.cases, [&](const Case& which) {
    return std::ranges::any_of(which.axes, is_sought);
  });
}

// A mark that each side has everywhere or nowhere, as those of a long banner, adds the same to all.
void Counterparts::find_telling_marks(std::vector<Series>& some, std::vector<Series>& others) {
  std::unordered_set<std::size_t> telling;
  for (const std::vector<Series>* side : {&some, &others}) {
    std::unordered_map<std::size_t, std::size_t> holders;
    for (const Series& series : *side) {
      for (const std::size_t mark : series.marks->words) ++holders[mark];
    }
    for (const auto& [mark, count] : holders) {
      if (count < side->size()) telling.insert(mark);
    }
  }
  for (std::vector<Series>* side : {&some, &others}) {
    for (Series& series : *side) {
      series.telling.clear();
      std::ranges::copy_if(series.marks->words, std::back_inserter(series.telling),
                           [&](std::size_t mark) { return telling.contains(mark); });
    }
  }
}

Counterparts::Matches Counterparts::match(const std::vector<Series>& from,
                                          const std::vector<Series>& to) {
  Matches matches(from.size());
  std::vector<bool> is_taken(to.size());
  for (std::size_t index = 0; index < from.size() && from.size() > 1; ++index) {
    const auto same = std::ranges::find(to, from[index].label, &Series::label);
    if (same == to.end()) continue;
    matches[index] = same - to.begin();
    is_taken[*matches[index]] = true;
  }
  // The number of common marks, and the free series that has them.
  const auto best_for = [&](std::size_t index) {
    std::pair<std::size_t, std::optional<std::size_t>> best;
    for (std::size_t other = 0; other < to.size() && !matches[index]; ++other) {
      if (is_taken[other]) continue;
      const std::size_t common = common_marks(from[index].telling, to[other].telling);
      if (!best.second || common > best.first ||
          (common == best.first && from.size() == 1 &&
           to[other].marks->words.size() < to[*best.second].marks->words.size()))
        best = {common, other};
    }
    return best;
  };
  // The strongest claim is met first. One whose choice is gone by then waits with its next best.
  std::set<std::pair<std::size_t, std::size_t>> claims;  // how far below the most, and whose
  for (std::size_t index = 0; index < from.size(); ++index) claims.emplace(0, index);
  while (!claims.empty()) {
    const auto [weakness, index] = claims.extract(claims.begin()).value();
    const auto [common, other] = best_for(index);
    if (!other) continue;
    if (SIZE_MAX - common > weakness) {
      claims.emplace(SIZE_MAX - common, index);
    } else {
      matches[index] = other;
      is_taken[*other] = true;
    }
  }
  return matches;
}

// None where each series of the other side is closer to its own counterpart.
std::optional<std::size_t> Counterparts::lender_for(const Series& borrower,
                                                    const std::vector<Series>& own_side,
                                                    const Matches& matches,
                                                    const std::vector<Series>& other_side) {
  std::optional<std::size_t> lender;
  std::size_t least = SIZE_MAX;
  for (std::size_t index = 0; index < own_side.size(); ++index) {
    if (!matches[index]) continue;
    const Series& other = other_side[*matches[index]];
    const std::size_t distance = unshared_marks(borrower.telling, other.telling);
    const bool has_no_preference =
        other.marks->words.empty() ||
        distance <= unshared_marks(own_side[index].telling, other.telling);
    if (has_no_preference && distance < least)
      std::tie(lender, least) = std::pair(matches[index], distance);
  }
  return lender;
}

void Counterparts::lend(const std::vector<Series>& newcomers, const Matches& matches,
                        const std::vector<Series>& known, Outcome& outcome) {
  Matches reverse(known.size());
  for (std::size_t index = 0; index < newcomers.size(); ++index) {
    if (matches[index]) {
      reverse[*matches[index]] = index;
    } else if (const auto lender = lender_for(newcomers[index], newcomers, matches, known)) {
      for (const Case* which : newcomers[index].cases)
        outcome.loans.push_back({with_axes_of(known[*lender].label, *which), *which, false});
    }
  }
  for (std::size_t index = 0; index < known.size(); ++index) {
    const auto lender =
        reverse[index] ? std::nullopt : lender_for(known[index], known, reverse, newcomers);
    if (!lender) continue;
    for (const Case* which : newcomers[*lender].cases)
      outcome.loans.push_back({*which, with_axes_of(known[index].label, *which), true});
  }
}

void Counterparts::take_label(const Series& newcomer, const Axes& label, Outcome& outcome) {
  if (newcomer.label == label) return;
  for (Case* which : newcomer.cases) *which = with_axes_of(label, *which);
  if (!outcome.note.empty()) return;
  const auto in_words = [](const Axes& axes) {
    return axes.empty() ? "only series" : "'" + to_string(axes) + "'";
  };
  outcome.note = fmt::format(
      "the sides keep their tables apart by different names, so each series meets the most similar "
      "one: the later side's {} stands beside the earlier side's {}",
      in_words(newcomer.label), in_words(label));
}

Counterparts::Outcome Counterparts::rename(std::vector<Case>& cases,
                                           const std::vector<std::shared_ptr<const Marks>>& marks) {
  const auto none = std::make_shared<const Marks>();
  std::map<std::string, std::vector<Series>> curves;
  std::map<std::pair<std::string, Axes>, std::size_t> places;
  for (std::size_t id = 0; id < cases.size(); ++id) {
    const std::string key = curve_key_of(cases[id]);
    const Axes label = label_in(cases[id].axes);
    std::vector<Series>& series = curves[key];
    const auto [entry, is_new] = places.try_emplace({key, label}, series.size());
    if (is_new) series.push_back({label, id < marks.size() && marks[id] ? marks[id] : none});
    series[entry->second].cases.push_back(&cases[id]);
  }

  Outcome outcome;
  for (auto& [key, newcomers] : curves) {
    std::vector<Series>& known = known_[key];
    if (!known.empty()) find_telling_marks(newcomers, known);
    const Matches matches = match(newcomers, known);
    for (std::size_t index = 0; index < newcomers.size(); ++index) {
      if (matches[index]) take_label(newcomers[index], known[*matches[index]].label, outcome);
    }
    lend(newcomers, matches, known, outcome);
    for (std::size_t index = 0; index < newcomers.size(); ++index) {
      if (matches[index]) {
        known[*matches[index]].marks = newcomers[index].marks;
      } else {
        known.push_back({newcomers[index].label, newcomers[index].marks});
      }
    }
  }
  return outcome;
}

}  // namespace hopmark
