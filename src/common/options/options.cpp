#include "options/options.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/error.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

CLI::Validator one_of(const Words& choices) {
  return {[choices](std::string& text) -> std::string {
            text = lower_case(text);
            if (std::count(choices.begin(), choices.end(), text) > 0) return "";
            return fmt::format("there is no value '{}'. {}The values are: {}.", text,
                               suggestion(text, choices), join(choices, ", "));
          },
          ""};
}

// CLI11 would read "-1" as the largest number, and "010" as 8.
std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw UserError(fmt::format("--seed: '{}' is not a whole number from 0 to 2^64 - 1.", text));
  }
  return seed;
}

std::string unexpected_word(const CLI::App& app, const std::string& word) {
  Words known;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  const std::string kind = app.get_subcommands({}).empty() ? "argument" : "command";
  return fmt::format("unknown {} '{}'. {}", word.starts_with('-') ? "option" : kind, word,
                     suggestion(word.substr(0, word.find('=')), known));
}

}  // namespace

CLI::Validator number_between(double least, double most, const std::string& what) {
  return {[=](const std::string& text) -> std::string {
            const auto value = real_number(text);
            if (value && *value >= least && *value <= most) return "";
            return fmt::format("'{}' is not valid. Give {}.", text, what);
          },
          ""};
}

void add_format_option(CLI::App& app, Format& format, const std::vector<Format>& more) {
  static const Words all{"table", "csv", "json", "junit", "markdown", "prometheus"};
  Words names(all.begin(), all.begin() + 3);
  for (const Format each : more) names.push_back(all.at(static_cast<std::size_t>(each)));
  app.add_option_function<std::string>(
         "--format",
         [&format](const std::string& name) {
           format = static_cast<Format>(std::ranges::find(all, name) - all.begin());
         },
         join(names, ", "))
      ->type_name("FORMAT")
      ->transform(one_of(names));
}

CLI::Validator some_seconds() { return number_between(1e-3, 1e8, "a number of seconds above 0"); }

void add_guard_options(CLI::App& app, MeasureOptions& options) {
  app.add_option(
         "--timeout", options.timeout_s,
         "a case without progress for this long is a hang (10, or more\nfor large messages)")
      ->type_name("SECONDS")
      ->check(some_seconds());
  app.add_flag("--oversubscribe", options.oversubscribe,
               "allow more ranks than cores, and mark the results");
  app.add_option_function<std::string>(
         "--seed", [&options](const std::string& text) { options.seed = parse_seed(text); },
         "decides the order of cases and the data patterns")
      ->type_name("N");
}

void add_measure_options(CLI::App& app, MeasureOptions& options) {
  app.add_option("PATTERN", options.request.patterns,
                 "benchmarks, by name or glob; default: the default suite")
      ->type_name("");
  app.add_option("--sizes", options.request.sizes,
                 "bytes: 0,8,3000,1K or doubling 1:4M or stepped 4000:4100:+10")
      ->type_name("LIST")
      ->allow_extra_args(false);
  app.add_option("--set", options.request.settings,
                 "an axis's values, or 'all'; repeat it for the product")
      ->type_name("AXIS=A,B")
      ->allow_extra_args(false);
  app.add_option("--budget", options.budget_s, "time to spend in all")
      ->type_name("SECONDS")
      ->check(some_seconds());
  add_guard_options(app, options);
  CLI::Option* verify =
      app.add_option_function<std::string>(
             "--verify", [&options](const std::string&) { options.verify_every = true; },
             "check every transfer for the budget (10 s), and time none")
          ->type_name("every")
          ->transform(one_of({"every"}));
  app.add_flag("--tail", options.tail, "add percentiles of single operations")->excludes(verify);
}

std::optional<int> parse_command(CLI::App& app, const Words& command) {
  const auto innermost = [&]() -> const CLI::App& {
    return app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  };
  try {
    app.parse(Words(command.rbegin(), command.rend() - 1));
    return std::nullopt;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const Words extra = app.remaining(true);
    std::string cause = extra.empty() ? error.what() : unexpected_word(innermost(), extra.front());
    if (cause.ends_with(' ')) cause.pop_back();
    if (!cause.ends_with('.') && !cause.ends_with('?')) cause += '.';
    throw UserError(cause + " See --help.");
  }
}

}  // namespace hopmark
