#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <iostream>
#include <sstream>
#include "base/error.hpp"
#include "catalog/catalog.hpp"
#include "commands/commands.hpp"

namespace hopmark {
namespace {

// One line of roff that holds only text.
std::string roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "'", "\\(aq");
  boost::replace_all(text, "\n", " ");
  return "\\&" + text + "\n";
}

std::string tagged(const std::string& tag, const std::string& text) {
  return ".TP\n.B " + roff(tag) + roff(text);
}

// Examples keep their lines.
std::string footer_of(const CLI::App& app) {
  std::istringstream lines(app.get_footer());
  std::string text = ".PP\n.nf\n";
  for (std::string line; std::getline(lines, line);) text += roff(line);
  return text + ".fi\n";
}

std::string section_of(const CLI::App& command) {
  std::string text =
      ".SS " + roff("hopmark " + command.get_name()) + roff(command.get_description() + ".");
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr() || option->get_group().empty()) continue;
    Words names;
    for (const std::string& name : option->get_snames()) names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    const std::string value = option->get_expected_min() > 0 ? " " + option->get_type_name() : "";
    text += tagged(names.empty() ? option->get_name(true) : join(names, ", ") + value,
                   option->get_description());
  }
  return text + footer_of(command);
}

std::string section_of(const Benchmark& benchmark) {
  std::string text = ".SS " + roff(benchmark.name) +
                     roff(fmt::format("{} Reports {}.", benchmark.summary, benchmark.reports));
  for (const Axis& axis : benchmark.axes) {
    const std::string values = axis.is_numeric() ? axis.defaults : join(axis.choices, ",");
    text += tagged(axis.name + (values.empty() ? "" : "=" + values), axis.help);
  }
  return text;
}

int print_manual(const CLI::App& app) {
  std::cout << ".TH HOPMARK 1 \"\" \"hopmark " HOPMARK_VERSION "\"\n.nh\n.ad l\n"
            << ".SH NAME\nhopmark \\- benchmarks for MPI and OpenSHMEM\n"
            << ".SH SYNOPSIS\n.B hopmark\n.I COMMAND\n.RI [ OPTION ...]\n"
            << ".SH DESCRIPTION\n"
            << roff(app.get_description()) << footer_of(app) << ".SH COMMANDS\n";
  for (const CLI::App* command : app.get_subcommands({})) std::cout << section_of(*command);
  std::cout << ".SH BENCHMARKS\n"
            << roff(
                   "An axis's default is its first value, or the numbers shown; A:B doubles from A "
                   "to B. Choose others with --sizes and --set AXIS=A,B.");
  for (const Benchmark& benchmark : catalog()) std::cout << section_of(benchmark);
  std::cout
      << ".SH SEE ALSO\n"
      << roff("The tutorial and the full manual are in share/doc/hopmark of the installation.");
  return exit_ok;
}

}  // namespace

Command add_manual(CLI::App& parent) {
  CLI::App& app = *parent.add_subcommand("manual", "Print the manual page");
  app.footer("Example:\n  hopmark manual | man -l -");
  return {&app, [&parent] { return print_manual(parent); }};
}

}  // namespace hopmark
