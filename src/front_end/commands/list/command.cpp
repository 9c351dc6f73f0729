#include <fmt/format.h>

#include "base/error.hpp"
#include "catalog/plan.hpp"
#include "commands/commands.hpp"
#include "output/data_table.hpp"

namespace hopmark {
namespace {

struct ListCommand {
  Words patterns;
  Format format = Format::table;
};

// All of an axis's choices, or its default numbers.
Json values_of(const Axis& axis) {
  const std::string all = "all";
  Json values = Json::array();
  for (const Value& value : axis_values(axis, &all, 2)) values.push_back(value_to_json(value));
  return values;
}

Json benchmark_object(const Benchmark& benchmark) {
  Json axes = Json::object();
  for (const Axis& axis : benchmark.axes) axes[axis.name] = values_of(axis);
  return {{"name", benchmark.name},
          {"api", std::string(benchmark.api.name)},
          {"shape", to_string(benchmark.shape)},
          {"summary", benchmark.summary},
          {"reports", benchmark.reports},
          {"axes", axes}};
}

void print_entry(const Terminal& terminal, const Benchmark& benchmark) {
  constexpr std::size_t indent = 16;
  terminal.heading(fmt::format("{} ({})", benchmark.name, to_string(benchmark.shape)));
  terminal.paragraph(fmt::format("  {} Reports {}.", benchmark.summary, benchmark.reports), 2);
  for (const Axis& axis : benchmark.axes) {
    const std::string values = axis.is_numeric() ? axis.defaults : join(axis.choices, ", ");
    std::string text = values + (values.empty() ? "" : " - ") + axis.help;
    if (axis.needs) {
      text += fmt::format(" (with {}={})", axis.needs->name,
                          join(split_at_blanks(axis.needs->values), " or "));
    }
    terminal.entry(axis.name, text, indent);
  }
  terminal.stream() << '\n';
}

int list(const ListCommand& command) {
  const std::vector<const Benchmark*> benchmarks = match_benchmarks(command.patterns);
  const Terminal terminal = Terminal::standard_output();
  if (command.format == Format::table) {
    for (const Benchmark* benchmark : benchmarks) print_entry(terminal, *benchmark);
    terminal.paragraph(
        "An axis's default is its first value, or the numbers shown; A:B doubles from A to B. "
        "Choose others with --sizes and --set AXIS=A,B.");
  } else {
    const auto each_benchmark = [&](const auto& emit) {
      for (const Benchmark* benchmark : benchmarks) emit(benchmark_object(*benchmark));
    };
    print_data(terminal.stream(), command.format, {{"benchmarks", each_benchmark}});
  }
  return exit_ok;
}

}  // namespace

Command add_list(CLI::App& parent) {
  const auto command = std::make_shared<ListCommand>();
  CLI::App& app =
      *parent.add_subcommand("list", "List the benchmarks, what they time, and their axes");
  app.add_option("PATTERN", command->patterns, "benchmarks, by name or glob; default: all")
      ->type_name("");
  add_format_option(app, command->format);
  app.footer("Example:\n  hopmark list 'rma.*'");
  return {&app, [command] { return list(*command); }};
}

}  // namespace hopmark
