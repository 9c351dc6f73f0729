#include "store/import/file_names.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "store/import/dates.hpp"
#include "store/import/serials.hpp"

namespace hopmark {
namespace {

using Run = NumberedLine::Run;

// Whether what stands before the number in a file's name says that it counts logs.
bool is_introduced(const NumberedLine& line, const Run& run) {
  const std::string_view word = line.word_before(run);
  return run.begin == 0 || names_log(word) || names_counter(word) || is_among(word, "job slurm");
}

// These count from 1, as runs do.
bool names_setting(std::string_view word) {
  return names_quantity(word) ||
         is_among(word,
                  "alg algo algorithm mode level config port qp qps rail nic hca card dev device "
                  "stream streams vci vcis rack switch");
}

// In a file's name, a long number is a job's. Returns the last short one, if it may be a serial.
std::optional<Run> hide_serials_of_name(NumberedLine& line) {
  const bool has_counter = hide_serials(line);
  hide_weekdays(line);
  std::optional<Run> last;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Run& run = line[i];
    if (line.is_hidden(run)) continue;
    const std::string_view name = line.word_before(run);
    const bool is_plain = line.at(run.begin - 1) != '=' && !names_setting(name) &&
                          !names_quantity(line.word_after(run)) && !is_letter(line.at(run.end)) &&
                          line.joint(i - 1) != '.' && line.joint(i) != '.' &&
                          (!is_letter(line.at(run.begin - 1)) || names_log(name));
    // Not the 1500 of an MTU, or the 001234 of a node.
    const bool may_be_job =
        !run.is_round() && (is_introduced(line, run) ||
                            (line.at(run.begin) != '0' &&
                             (run.digits() > 4 || (run.value % 100 != 0 && run.value % 256 != 0))));
    if (is_plain && run.digits() > 3 && may_be_job) {
      line.hide(run);
    } else if (is_plain && (!has_counter || run.value >= 100)) {
      last = run;
    }
  }
  return last;
}

// Counts of ranks and sizes grow by factors, and versions come in twos, from well above 1.
// After any other word than that of a log, they must count from the start, and be no switch.
bool are_serials(const std::set<std::int64_t>& values, bool is_extension, bool is_introduced,
                 bool is_of_job) {
  const std::int64_t least = *values.begin();
  const std::int64_t most = *values.rbegin();
  const auto all = [&](const auto& test) { return std::ranges::all_of(values, test); };
  const bool scales = (most > 2 && all([](auto n) {
                         return std::has_single_bit(static_cast<std::uint64_t>(n));
                       })) ||
                      (least > 1 && all([&](auto n) { return n % least == 0; })) ||
                      (most > 0 && all([](auto n) { return n % 8 == 0; }));
  if (values.size() == 1) return true;
  if (!is_introduced) return !scales && ((least <= 1 && most > 1) || (least >= 100 && is_of_job));
  return !scales && (least <= 1 || least >= 100 || is_extension || values.size() > 2);
}

std::string words_of_name(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return is_one_of(c, "#_-() "); }, ' ');
  Words words;
  for (const std::string& word : split_at_blanks(name)) {
    Words parts = split(word, '.');
    std::erase_if(parts, [](const std::string& part) {
      return part.empty() || is_among(lower_case(part), log_endings);
    });
    if (!parts.empty()) words.push_back(join(parts, "."));
  }
  return join(words, " ");
}

}  // namespace

Words names_without_serials(const Words& paths) {
  struct Name {
    std::string with_number;
    std::string without_number;
    bool is_extension;
    bool is_introduced;
    bool is_of_job;  // as Slurm ends its names
  };
  std::vector<Name> names;
  std::map<std::string, std::set<std::int64_t>> values;  // by the rest of the name
  for (const std::string& path : paths) {
    const std::string name = std::filesystem::path(path).filename();
    NumberedLine numbers(name);
    const auto last = hide_serials_of_name(numbers);
    const std::string with_number = words_of_name(numbers.text());
    if (last) numbers.hide(*last);
    names.push_back({with_number, words_of_name(numbers.text()),
                     last && last->begin > 0 && name[last->begin - 1] == '.',
                     !last || is_introduced(numbers, *last), name.ends_with(".out")});
    // "a.log" comes before "a.log.2".
    values[names.back().without_number].insert(last ? last->value : 1);
  }
  Words left;
  for (const Name& name : names) {
    const bool is_serial = are_serials(values[name.without_number], name.is_extension,
                                       name.is_introduced, name.is_of_job);
    left.push_back(is_serial ? name.without_number : name.with_number);
  }
  return left;
}

}  // namespace hopmark
