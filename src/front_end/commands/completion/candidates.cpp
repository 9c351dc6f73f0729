#include "commands/completion/candidates.hpp"

#include <fnmatch.h>
#include <algorithm>
#include <set>
#include "catalog/catalog.hpp"
#include "options/options.hpp"

namespace hopmark {
namespace {

// Those that the line names, or else all.
std::vector<const Benchmark*> benchmarks_in(const Words& words) {
  std::vector<const Benchmark*> named;
  std::vector<const Benchmark*> all;
  for (const Benchmark& benchmark : catalog()) {
    all.push_back(&benchmark);
    const auto names_it = [&](const std::string& word) {
      return fnmatch(word.c_str(), benchmark.name.c_str(), FNM_CASEFOLD) == 0;
    };
    if (std::ranges::any_of(words, names_it)) named.push_back(&benchmark);
  }
  return named.empty() ? all : named;
}

// "mode=", then "mode=ready", then "mode=ready,standard".
Words settings_for(const std::string& begun, const Words& words) {
  const std::string start = begun.substr(0, begun.find_last_of("=,") + 1);
  Words found;
  for (const Benchmark* benchmark : benchmarks_in(words)) {
    for (const Axis& axis : benchmark->axes) {
      if (start.empty()) found.push_back(axis.name + "=");
      if (!start.starts_with(axis.name + "=")) continue;
      for (const std::string& choice : axis.choices) found.push_back(start + choice);
      if (start.ends_with('=') && (!axis.is_numeric() || axis.ranks))
        found.push_back(start + "all");
    }
  }
  return found;
}

Words options_of(const CLI::App& command) {
  Words names;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    for (const std::string& name : option->get_snames()) names.push_back("-" + name);
  }
  return names;
}

// `words` come before `begun`.
Words candidates_in(const CLI::App& command, const Words& words, const std::string& begun,
                    const Words& libraries) {
  if (begun.starts_with('-')) return options_of(command);
  const auto last_option = std::find_if(
      words.rbegin(), words.rend(), [](const std::string& word) { return word.starts_with('-'); });
  if (last_option != words.rend() && *last_option == "--vary") {
    if (words.back() == "--vary") return {"mpi", "launcher", "env."};
    return *(last_option - 1) == "mpi" ? libraries : Words();
  }
  if (words.back() == "--mpi") return libraries;
  if (words.back() == "--set") return settings_for(begun, words);
  if (const auto* format = command.get_option_no_throw("--format");
      format != nullptr && words.back() == "--format")
    return split(format->get_description(), ',');
  if (words.back() == "--verify") return {"every"};
  const CLI::Option* open =
      words.back().starts_with('-') ? command.get_option_no_throw(words.back()) : nullptr;
  if (open != nullptr && open->get_expected_min() > 0) return {};
  if (command.get_name() == "completion") return {"bash", "zsh"};
  Words names;
  for (const Benchmark& benchmark : catalog()) names.push_back(benchmark.name);
  return command.get_option_no_throw("PATTERN") != nullptr ? names : Words();
}

}  // namespace

Words completions_of(const std::string& line, const CLI::App& app, const Words& libraries) {
  // A quote may still be open.
  std::string plain = line;
  std::erase_if(plain, [](char c) { return c == '\'' || c == '"' || c == '\\'; });
  Words words = split_at_blanks(plain + ".");
  const std::string begun = words.back().substr(0, words.back().size() - 1);
  words.pop_back();

  Words found = words.size() == 1 && begun.starts_with('-') ? options_of(app) : Words();
  for (const CLI::App* command : app.get_subcommands({})) {
    if (words.size() == 1) found.push_back(command->get_name());
    if (words.size() > 1 && words[1] == command->get_name())
      found = candidates_in(*command, words, begun, libraries);
  }
  std::erase_if(found, [&](const std::string& word) { return !word.starts_with(begun); });
  const std::set different(found.begin(), found.end());
  return {different.begin(), different.end()};
}

}  // namespace hopmark
