#include "store/import/command.hpp"

#include <algorithm>
#include <span>

#include "base/error.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

using Span = std::span<const std::string>;

std::string program_name(const std::string& word) {
  return lower_case(word.substr(word.rfind('/') + 1));
}

bool is_launcher(const std::string& word) {
  const std::string name = program_name(word);
  for (const char* part : {"mpirun", "mpiexec", "oshrun", "aprun", "ibrun", "rterun"}) {
    if (name.find(part) != std::string::npos) return true;
  }
  return name.ends_with("srun");
}

bool is_benchmark(const std::string& word) {
  const std::string name = program_name(word);
  return (name.starts_with("osu_") || name.starts_with("imb-") || name.ends_with("_perf")) &&
         name.find_first_of(".=") == std::string::npos;
}

bool ends_command(const std::string& word) {
  return word.find_first_of("|<>&") != std::string::npos || word == ";" || word == "#";
}

// Of "-n 4", "-n4", "--ntasks 4" or "--ntasks=4". The case of a single letter counts: -N is nodes.
std::optional<std::int64_t> option_value(Span words,
                                         std::initializer_list<std::string_view> names) {
  std::optional<std::int64_t> value;
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (const std::string_view name : names) {
      const std::string word = name.size() > 2 ? lower_case(words[i]) : words[i];
      if (!word.starts_with(name)) continue;
      const std::string rest =
          word == name && i + 1 < words.size() ? words[i + 1] : word.substr(name.size());
      if (const auto number = whole_number(rest.substr(rest.starts_with('=') ? 1 : 0)); number > 0)
        value = number;
    }
  }
  return value < max_hosts * kibi ? value : std::nullopt;
}

// Each part between colons starts ranks of its own.
std::optional<std::int64_t> ranks_of(Span words) {
  const std::string launcher = program_name(words.front());
  if (launcher == "jsrun") return std::nullopt;  // whose -n counts sets of resources
  std::int64_t total = 0;
  for (auto part = words.begin(); part != words.end();) {
    const auto end = std::find(part + 1, words.end(), ":");
    const Span options(part, std::find_if(part, end, is_benchmark));
    std::optional<std::int64_t> ranks = option_value(options, {"-n", "-np", "--np", "--ntasks"});
    const auto nodes = option_value(options, {"-N", "--nodes"});
    const auto each = option_value(options, {"--ntasks-per-node", "--tasks-per-node"});
    if (!ranks && launcher == "srun" && nodes && each) ranks = *nodes * *each;
    if (!ranks) return std::nullopt;
    total += *ranks;
    part = end;
  }
  return total;
}

bool ends_prompt(std::string_view word) {
  return word.ends_with("❯") || (!word.empty() && word.find_last_of("$+%>#") == word.size() - 1);
}

Words words_of(const std::string& line) {
  try {
    return split_command(line);
  } catch (const UserError&) {
    return split_at_blanks(line);  // an apostrophe
  }
}

}  // namespace

// Warnings name programs too, so only a launcher's command counts.
std::optional<LoggedCommand> read_command(const std::string& line) {
  Words words = words_of(line);
  const auto launcher = std::ranges::find_if(words, is_launcher);
  const auto program = std::find_if(launcher, words.end(), [](const std::string& word) {
    return is_benchmark(word.substr(0, word.find(';')));
  });
  if (program == words.end()) return std::nullopt;
  auto end = std::find_if(program, words.end(), [](const std::string& word) {
    return ends_command(word) || word.ends_with(';');
  });
  if (end != words.end() && !ends_command(*end)) end++->pop_back();

  auto start = launcher;
  while (start != words.begin() && start[-1].find('=') != std::string::npos) --start;
  return LoggedCommand{{start, program},
                       program_name(*program),
                       {program + 1, std::max(program + 1, end)},
                       ranks_of({launcher, end}),
                       std::find(words.begin(), launcher, "do") != launcher};
}

std::optional<std::pair<std::string, std::string>> read_shell_setting(const std::string& line) {
  const Words words = words_of(line);
  for (std::size_t i = 0; i + 1 < words.size() && i < 4; ++i) {
    const bool follows_prompt = i == 0 || ends_prompt(words[i - 1]);
    if (!follows_prompt) continue;
    if (words[i] == "export" || words[i] == "unset") {
      const std::string name = words[i + 1].substr(0, words[i + 1].find('='));
      return std::pair(name, words[i] == "unset" ? "" : words[i + 1]);
    }
    if (words[i] == "module" && (words[i + 1] == "load" || words[i + 1] == "swap"))
      return std::pair("module " + words.back().substr(0, words.back().find('/')), words.back());
  }
  return std::nullopt;
}

std::string loop_variable(const std::string& line) {
  const Words words = split_at_blanks(line);
  const auto start = std::ranges::find(words, "for");
  return words.end() - start > 2 && start[2] == "in" ? start[1] : "";
}

bool uses_variable(const std::string& line, const std::string& variable) {
  return std::ranges::any_of(split(after_prompt(line), ';'), [&](std::string_view part) {
    if (part.starts_with("do ")) part.remove_prefix(3);
    const auto redirection = part.find_first_of("|>");
    if (part.starts_with("echo ")) {
      // Its text is in the log, unless it goes to a file.
      if (redirection == std::string_view::npos || part[redirection] == '|') return false;
    }
    part = part.substr(0, redirection);
    return part.find("$" + variable) != std::string_view::npos ||
           part.find("${" + variable) != std::string_view::npos;
  });
}

std::string_view after_prompt(std::string_view line) {
  constexpr int most_words = 3;
  std::size_t end = 0;
  for (int word = 0; word < most_words && end < line.size(); ++word) {
    end = std::min(line.find(' ', end + 1), line.size());
    if (ends_prompt(line.substr(0, end))) return trim(line.substr(end));
  }
  return line;
}

std::string without_redirection(const std::string& line) {
  Words words = split_at_blanks(line);
  for (const char* word : {"|", "|&", "tee", ">", ">>", "&>", "&>>", ">&", "2>&1"}) {
    const auto at = std::find(words.begin() + (words.empty() ? 0 : 1), words.end(), word);
    if (at == words.end()) continue;
    words.erase(at, at + (*at == "tee" && at + 1 != words.end() && at[1] == "-a" ? 2 : 1));
  }
  return join(words, " ");
}

}  // namespace hopmark
