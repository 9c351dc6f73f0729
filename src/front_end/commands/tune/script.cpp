#include "commands/tune/script.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "commands/tune/settings.hpp"
#include "launch/child.hpp"
#include "launch/interrupt.hpp"
#include "launch/launchers.hpp"

namespace hopmark::tune {

namespace {

constexpr auto smpirun_variable = "SMPIRUN_OPTIONS";

}  // namespace

std::string as_comment(const std::string& text) {
  std::string comment;
  for (const std::string& line : split(trim(wrapped(printable(text), 0, 98)), '\n'))
    comment += "# " + line + "\n";
  return comment;
}

std::string script_of(const Variables& variables) {
  if (variables.empty()) return "# No setting was proven to be faster, so this sets nothing.\n";
  std::string text;
  for (const auto& [name, value] : variables) {
    text += value.empty() ? "unset " + name + "\n"
                          : fmt::format("export {}={}\n", name, join_command({value}));
    // MPICH would crash on a missing file, and Open MPI would ignore it in silence.
    if (!value.empty() && settings_file_names().contains(name)) {
      text += fmt::format(
          "[ -r \"${0}\" ] ||\n"
          "  {{ echo \"${0} is missing. Correct its path in env.sh.\" >&2; unset {0}; }}\n",
          name);
    }
  }
  if (const Words options = simgrid_options(variables); !options.empty()) {
    text += fmt::format(
        "# Only hopmark reads those. For other programs: smpirun ${0} ...\nexport {0}={1}\n",
        smpirun_variable, join_command({join(options, " ")}));
  }
  return text;
}

std::string parameters_of(const Variables& variables) {
  constexpr std::string_view prefix = "OMPI_MCA_";
  std::string text;
  for (const auto& [name, value] : variables) {
    if (name.starts_with(prefix) && !value.empty())
      text += fmt::format("{} = {}\n", name.substr(prefix.size()), value);
  }
  return text;
}

Variables set_by(const std::filesystem::path& script) {
  Variables variables;
  LineReader lines(script, "settings");
  while (const auto line = lines.next()) {
    if (!line->starts_with("export ") && !line->starts_with("unset ")) continue;
    const std::string word = split_command(*line).at(1);
    const std::size_t equals = word.find('=');
    variables[word.substr(0, equals)] = equals == std::string::npos ? "" : word.substr(equals + 1);
  }
  variables.erase(smpirun_variable);
  return variables;
}

Variables sourced(const std::filesystem::path& script, Variables variables) {
  constexpr double patience_s = 20;
  const Reply reply =
      run_briefly({{"sh", "-c", R"(. "$0" && env)", script}}, own_environment(), patience_s)
          .front();
  // An interrupt has stopped sh, and nothing will be launched with these.
  if (is_interrupted()) return variables;
  if (reply.status != 0)
    throw UserError(fmt::format("sh cannot read {}: {}", script.string(), join(reply.lines, " ")));
  for (auto& [name, value] : variables) {
    value.clear();
    for (const std::string& line : reply.lines) {
      if (line.starts_with(name + "=")) value = line.substr(name.size() + 1);
    }
  }
  return variables;
}

}  // namespace hopmark::tune
