#include "store/import/surroundings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <optional>
#include <span>
#include <utility>

#include "base/units.hpp"
#include "store/import/command.hpp"
#include "store/import/serials.hpp"

namespace hopmark {
namespace {

// Each table may need a copy, so the earliest of very many lines are kept only as a digest.
void shorten(Words& lines) {
  constexpr std::ptrdiff_t most_lines = 1000;
  if (std::ssize(lines) <= most_lines) return;
  const auto kept = lines.end() - most_lines / 2;
  *(kept - 1) = fmt::format("lines:{:x}", boost::hash_range(lines.begin(), kept));
  lines.erase(lines.begin(), kept - 1);
}

// Ranks print in any order.
Words sorted(Words lines) {
  std::ranges::sort(lines);
  return lines;
}

// "UCX_" of "UCX_TLS=rc"; empty for any other line.
std::string family_of_variable(const std::string& line) {
  const std::size_t equals = line.find('=');
  if (equals == std::string::npos || line.find(' ') < equals) return "";
  return line.substr(0, line.find('_') < equals ? line.find('_') + 1 : 0);
}

// A listing of variables is complete, so one that it no longer has is unset.
void drop_unlisted(Words& in_force, const Words& sorted_lines) {
  std::set<std::string> families;
  for (const std::string& line : sorted_lines) families.insert(family_of_variable(line));
  families.erase("");
  std::erase_if(in_force, [&](const std::string& line) {
    return families.contains(family_of_variable(line)) &&
           !std::ranges::binary_search(sorted_lines, line);
  });
}

// The number of "=== 3 ===".
std::optional<std::int64_t> lone_number(const std::string& line) {
  const auto first = line.find_first_of("0123456789");
  if (first == std::string::npos || !letter_runs(line).empty()) return std::nullopt;
  return whole_number(line.substr(first, line.find_last_of("0123456789") + 1 - first));
}

// Libraries put the process's number before what they say.
bool is_from_process(const std::string& masked_line) {
  return masked_line.find(":#]") != std::string::npos ||
         masked_line.find(":#:") != std::string::npos;
}

}  // namespace

void Surroundings::add_text(const std::string& line) {
  // Open MPI puts its warnings between two such rules.
  constexpr std::size_t rule_of_help = 74;
  if (line.size() == rule_of_help && line.find_first_not_of('-') == std::string::npos)
    is_within_help_ = !is_within_help_;
  if (is_within_help_ && !open_.messages.empty()) return add_message(line);
  if (line.starts_with("```")) return;
  std::string masked = without_serials(line);
  const std::string_view said = after_prompt(masked);
  // "tcp>" may be a heading, and "#" stands for a serial.
  const bool has_prompt =
      masked.size() > said.size() && (masked.find_first_of("$@~") < masked.size() - said.size());
  if (is_bookkeeping(has_prompt ? std::string(said) : masked)) return;
  open_.text.push_back(std::move(masked));
  shorten(open_.text);
}

void Surroundings::add_message(const std::string& line) {
  const std::string& masked = *open_.messages.insert(without_measurements(line)).first;
  if (sections_.empty() && !is_within_help_ && !is_from_process(masked)) greeting_.insert(masked);
}

void Surroundings::add_heading(const std::string& line) {
  std::string masked = without_serials(line);
  if (!is_bookkeeping(masked)) heading_.insert(std::move(masked));
}

std::size_t Surroundings::close_section(bool is_same_run) {
  open_.heading = shared({heading_.begin(), heading_.end()});
  open_.is_same_run = is_same_run && !sections_.empty();
  sections_.push_back(std::exchange(open_, {}));
  is_within_help_ = false;
  return sections_.size() - 1;
}

// What follows the last table also follows the others, and is not about the table below it.
void Surroundings::drop_trailers() {
  const Words& trailer = open_.text;
  const auto others = std::span(sections_).subspan(1);
  const bool follows_all =
      !trailer.empty() && std::ranges::all_of(others, [&](const Section& each) {
        return each.text.empty() || each.text.front() == trailer.front();
      });
  for (Section& section : follows_all ? others : others.first(0))
    section.text.erase(section.text.begin(), std::ranges::mismatch(section.text, trailer).in1);
  for (Section& section : sections_) {
    std::erase_if(section.messages,
                  [&](const std::string& line) { return open_.messages.contains(line); });
  }
}

// As `echo $i` prints it. Two numbers are too few to tell counting from doubling.
void Surroundings::drop_counting() {
  std::vector<std::int64_t> numbers;
  for (const Section& section : sections_) {
    for (const std::string& line : section.text) {
      if (const auto number = lone_number(line)) numbers.push_back(*number);
    }
  }
  const auto skips = [](std::int64_t a, std::int64_t b) { return b - 1 != a; };
  if (numbers.size() < 3 || numbers.front() > 1 ||
      std::ranges::adjacent_find(numbers, skips) != numbers.end())
    return;
  for (Section& section : sections_) std::erase_if(section.text, lone_number);
}

// Text holds until other text takes its place, as headings do: n new lines replace the last n. So a
// banner stays, and so does the heading of a part that has headings of its own. Messages hold for
// one run, except that a banner may have warnings too.
std::vector<Traits> Surroundings::finish() {
  if (sections_.empty()) return {};
  drop_trailers();
  drop_counting();
  const Section& first = sections_.front();
  const SharedLines banner = shared(sorted(first.text));
  std::erase_if(greeting_, [&](const std::string& line) { return !first.messages.contains(line); });
  Words in_force = first.text;
  SharedLines text = banner;
  SharedLines messages;
  std::vector<Traits> traits;
  for (const Section& section : sections_) {
    const Words own = sorted(section.text);
    if (!own.empty()) {
      in_force.resize(in_force.size() - std::min(in_force.size(), own.size()));
      append(in_force, section.text);
      drop_unlisted(in_force, own);
      text = shared(sorted(in_force));
    }
    if (!section.is_same_run || !section.messages.empty()) {
      std::set<std::string> said = section.messages;
      said.insert(greeting_.begin(), greeting_.end());
      messages = shared({said.begin(), said.end()});
    }
    traits.push_back({{Trait::heading, section.heading},
                      {Trait::text, text},
                      {Trait::messages, messages},
                      {Trait::banner, banner}});
  }
  return traits;
}

}  // namespace hopmark
