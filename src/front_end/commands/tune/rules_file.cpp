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

const std::map<std::string, std::int64_t> collective_numbers{
    {"allgather", 0}, {"allgatherv", 1},      {"allreduce", 2}, {"alltoall", 3},
    {"alltoallv", 4}, {"barrier", 6},         {"bcast", 7},     {"gather", 9},
    {"reduce", 11},   {"reduce_scatter", 12}, {"scan", 14},     {"scatter", 15}};

constexpr std::string_view second_format = "rule-file-version-2";

std::string remedy() {
  return "Correct it, or give it with --env " + rules_file_variable +
         "=FILE to keep the collectives as they are.";
}

struct Number {
  std::int64_t value;
  std::size_t line;
};

struct Contents {
  bool has_second_format = false;
  std::deque<Number> numbers;
};

Contents contents_of(const std::string& path) {
  LineReader lines(path, "rules for coll_tuned");
  Contents contents;
  while (const auto line = lines.next()) {
    for (const std::string& word : split_at_blanks(line->substr(0, line->find('#')))) {
      if (contents.numbers.empty() && (word == second_format || word == "rule-file-version-1")) {
        contents.has_second_format = word == second_format;
        continue;
      }
      if (!(whole_number(word) >= 0)) {
        lines.refuse(fmt::format(
            "'{}' is no whole number, and hopmark reads only Open MPI's first two formats. {}",
            word, remedy()));
      }
      contents.numbers.push_back({whole_number(word).value(), lines.line_number()});
    }
  }
  return contents;
}

}  // namespace

RulesFile::RulesFile(const std::string& path) {
  Contents contents = contents_of(path);
  has_second_format_ = contents.has_second_format;
  std::deque<Number>& numbers = contents.numbers;
  std::size_t line = 0;
  const auto next = [&] {
    if (numbers.empty()) throw UserError(path + " ends within its rules. " + remedy());
    const Number number = numbers.front();
    numbers.pop_front();
    line = number.line;
    return number.value;
  };
  for (std::int64_t collectives = next(); collectives > 0; --collectives) {
    const std::int64_t collective = next();
    for (std::int64_t rank_counts = next(); rank_counts > 0; --rank_counts) {
      BySize& by_size = collectives_[collective][next()];
      for (std::int64_t sizes = next(); sizes > 0; --sizes) {
        Entry& entry = by_size[next()];
        entry = {next(), next(), next()};
        if (has_second_format_ && !numbers.empty() && numbers.front().line == line)
          entry.most_requests = next();
      }
      by_size.try_emplace(0, by_size.empty() ? Entry() : by_size.begin()->second);
    }
  }
}

RulesFile::ByRanks& RulesFile::rules_of(const std::string& collective) {
  ByRanks& rules = collectives_[collective_numbers.at(collective)];
  if (rules.empty()) rules[1] = {{0, Entry()}};
  split_at(rules, 1);
  return rules;
}

void RulesFile::fall_back_to(const std::string& collective, const Entry& forced) {
  for (auto& [ranks, by_size] : rules_of(collective)) {
    for (auto& [size, entry] : by_size) {
      if (entry.algorithm == 0) entry = forced;
    }
  }
}

void RulesFile::set(const std::string& collective, int ranks, std::int64_t from,
                    std::optional<std::int64_t> to, std::int64_t algorithm) {
  ByRanks& by_ranks = rules_of(collective);
  split_at(by_ranks, ranks + 1);
  BySize& by_size = split_at(by_ranks, ranks);
  if (to) split_at(by_size, *to);
  by_size.erase(by_size.lower_bound(from), by_size.lower_bound(to.value_or(INT64_MAX)));
  by_size[from] = {algorithm, algorithm == 0 ? 0 : usual_fan_out};
}

bool RulesFile::erase(const std::string& collective) {
  return collectives_.erase(collective_numbers.at(collective)) > 0;
}

std::set<std::int64_t> RulesFile::algorithms_of(const std::string& collective) const {
  std::set<std::int64_t> algorithms;
  const auto found = collectives_.find(collective_numbers.at(collective));
  for (const auto& [ranks, by_size] : found == collectives_.end() ? ByRanks() : found->second) {
    for (const auto& [size, entry] : by_size) algorithms.insert(entry.algorithm);
  }
  algorithms.erase(0);
  return algorithms;
}

// Open MPI finds the format only at the very start.
std::string RulesFile::text(const std::string& comment) const {
  std::string text = has_second_format_ ? std::string(second_format) + "\n" : "";
  text += fmt::format("{}{} # collectives\n", comment, collectives_.size());
  for (auto [number, by_ranks] : collectives_) {
    const auto named = std::ranges::find(collective_numbers, number,
                                         &decltype(collective_numbers)::value_type::second);
    for (auto& [ranks, by_size] : by_ranks) by_size = without_repeats(by_size);
    by_ranks = without_repeats(by_ranks);
    text += fmt::format("\n{} # {}\n{} # ranges of ranks\n", number,
                        named != collective_numbers.end() ? named->first : "collective",
                        by_ranks.size());
    for (const auto& [ranks, by_size] : by_ranks) {
      text += fmt::format(
          "  {} # from so many ranks on\n  {} # rules: bytes, algorithm, fan-out, segment\n", ranks,
          by_size.size());
      for (const auto& [size, entry] : by_size) {
        text += fmt::format("    {} {} {} {}{}\n", size, entry.algorithm, entry.fan_out,
                            entry.segment_bytes,
                            entry.most_requests ? fmt::format(" {}", *entry.most_requests) : "");
      }
    }
  }
  return text;
}

}  // namespace hopmark::tune
