#include "commands/tune/rules_file.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <deque>

#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "base/text.hpp"
#include "base/units.hpp"

namespace hopmark::tune {

namespace {

// Gives `key` an entry of its own, with what holds for it now. Open MPI applies the first entry to
// smaller keys too.
auto& split_at(auto& entries, std::int64_t key) {
  const auto above = entries.upper_bound(key);
  return entries.try_emplace(key, (above == entries.begin() ? above : std::prev(above))->second)
      .first->second;
}

auto without_repeats(auto entries) {
  for (auto entry = entries.begin(); std::next(entry) != entries.end();) {
    if (std::next(entry)->second == entry->second) {
      entries.erase(std::next(entry));
    } else {
      ++entry;
    }
  }
  return entries;
}

// These count the bytes of all ranks' blocks.
std::int64_t message_size(const std::string& collective, int ranks, std::int64_t size) {
  const Words of_blocks{"allgather", "alltoall", "gather", "scatter"};
  return std::ranges::count(of_blocks, collective) > 0 ? size * ranks : size;
}

}  // namespace

bool has_rules_by_size(const std::string& collective) {
  return collective != "barrier" && collective != "alltoallv" && collective != "scan";
}

RulesFile::RulesFile(const std::string& path) {
  const std::string remedy = "Correct it, unset " + rules_file_variable +
                             ", or give that with --env to keep the file as it is.";
  LineReader lines(path, "rules for coll_tuned");
  std::deque<std::int64_t> numbers;
  while (const auto line = lines.next()) {
    for (const std::string& word : split_at_blanks(line->substr(0, line->find('#')))) {
      if (!(whole_number(word) >= 0)) lines.refuse("'" + word + "' is no whole number. " + remedy);
      numbers.push_back(whole_number(word).value());
    }
  }
  const auto next = [&] {
    if (numbers.empty()) throw UserError(path + " ends within its rules. " + remedy);
    const std::int64_t number = numbers.front();
    numbers.pop_front();
    return number;
  };
  for (std::int64_t collectives = next(); collectives > 0; --collectives) {
    const std::int64_t collective = next();
    for (std::int64_t rank_counts = next(); rank_counts > 0; --rank_counts) {
      BySize& by_size = collectives_[collective][next()];
      for (std::int64_t sizes = next(); sizes > 0; --sizes) {
        const std::int64_t size = next();
        by_size[size] = Entry{next(), next(), next()};
      }
      by_size.try_emplace(0, by_size.empty() ? Entry() : by_size.begin()->second);
    }
  }
}

RulesFile::ByRanks& RulesFile::rules_of(const std::string& collective) {
  ByRanks& rules = collectives_[tuned_collectives.at(collective)];
  if (rules.empty()) rules[1] = {{0, Entry()}};
  split_at(rules, 1);
  return rules;
}

// What Open MPI takes for a chain or a tree when an algorithm is forced by its variable.
constexpr std::int64_t usual_fan_out = 4;

void RulesFile::fall_back_to(const std::string& collective, std::int64_t algorithm) {
  for (auto& [ranks, by_size] : rules_of(collective)) {
    for (auto& [size, entry] : by_size) {
      if (entry.algorithm == 0 && algorithm != 0) entry = {algorithm, usual_fan_out};
    }
  }
}

void RulesFile::set(const std::string& collective, int ranks, std::int64_t from,
                    std::optional<std::int64_t> to, std::int64_t algorithm) {
  ByRanks& by_ranks = rules_of(collective);
  split_at(by_ranks, ranks + 1);
  BySize& by_size = split_at(by_ranks, ranks);
  const std::int64_t first = message_size(collective, ranks, from);
  const std::int64_t end = to ? message_size(collective, ranks, *to) : INT64_MAX;
  if (to) split_at(by_size, end);
  by_size.erase(by_size.lower_bound(first), by_size.lower_bound(end));
  by_size[first] = {algorithm, algorithm == 0 ? 0 : usual_fan_out};
}

std::string RulesFile::text() const {
  std::string text = fmt::format("{} # collectives\n", collectives_.size());
  for (auto [number, by_ranks] : collectives_) {
    const auto named = std::ranges::find(tuned_collectives, number,
                                         &decltype(tuned_collectives)::value_type::second);
    for (auto& [ranks, by_size] : by_ranks) by_size = without_repeats(by_size);
    by_ranks = without_repeats(by_ranks);
    text += fmt::format("\n{} # {}\n{} # ranges of ranks\n", number,
                        named != tuned_collectives.end() ? named->first : "collective",
                        by_ranks.size());
    for (const auto& [ranks, by_size] : by_ranks) {
      text += fmt::format(
          "  {} # from so many ranks on\n  {} # rules: bytes, algorithm, fan-out, segment\n", ranks,
          by_size.size());
      for (const auto& [size, entry] : by_size) {
        text += fmt::format("    {} {} {} {}\n", size, entry.algorithm, entry.fan_out,
                            entry.segment_bytes);
      }
    }
  }
  return text;
}

}  // namespace hopmark::tune
