#include "osu/flags.hpp"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/error.hpp"

namespace hopmark::osu {
namespace {

struct Flag {
  char letter;
  const char* name;
  int value;
  const char* usage;
};

constexpr char oversubscribe_flag = 'O';
constexpr std::array all_flags{
    Flag{'m', "message-size", required_argument, "[MIN:]MAX  sizes in bytes, doubling"},
    Flag{'i', "iterations", required_argument, "N  timed repetitions; by default as fill 20 ms"},
    Flag{'x', "warmup", required_argument, "N  repetitions before them; by default until steady"},
    Flag{'c', "validation", no_argument, " then repeat as many, untimed, and check each one"},
    Flag{'z', "tail-lat", optional_argument, " percentiles 50, 90 and 99, or as in -z25,75"},
    Flag{'W', "window-size", required_argument, "N  messages in flight (64)"},
    Flag{'w', "win-options", required_argument, "allocate|create|dynamic"},
    Flag{'s', "sync-option", required_argument, "flush|flush_local|lock|lock_all|pscw|fence"},
    Flag{'h', "help", no_argument, ""},
    Flag{oversubscribe_flag, "oversubscribe", no_argument, " allow ranks to share cores"}};

std::vector<Flag> flags_of(const Program& program) {
  const std::string letters = "mixczh" + program.flags + oversubscribe_flag;
  std::vector<Flag> flags;
  std::ranges::copy_if(all_flags, std::back_inserter(flags), [&](const Flag& flag) {
    return letters.find(flag.letter) != std::string::npos;
  });
  return flags;
}

std::int64_t count_in(char flag, const std::string& text, std::int64_t least) {
  const auto count = whole_number(text);
  if (!count || count < least || count > max_number) {
    throw UserError(
        fmt::format("-{} needs a whole number of {} or more, not '{}'.", flag, least, text));
  }
  return *count;
}

std::string sizes_in(const std::string& text, const Program& program) {
  Words ends = split(text, ':');
  if (ends.size() == 1) ends.emplace(ends.begin());
  if (ends.size() != 2) throw UserError(fmt::format("-m needs MAX or MIN:MAX, not '{}'.", text));
  std::int64_t size = ends[0].empty() ? program.smallest : parse_number(ends[0]);
  const std::int64_t largest =
      ends[1].empty() ? std::max(size, program.largest) : parse_number(ends[1]);
  if (program.is_collective()) size = std::max(size, program.smallest);
  if (size > largest) {
    throw UserError(fmt::format("-m {} ends below its first size, {}. Raise MAX.", text, size));
  }
  Words sizes;
  for (; size <= largest; size = std::max<std::int64_t>(1, 2 * size)) {
    sizes.push_back(std::to_string(size));
  }
  return join(sizes, ",");
}

std::vector<double> percentiles_in(const std::string& text) {
  std::vector<double> percentiles;
  for (const std::string& word : split(text.empty() ? "50,90,99" : text, ',')) {
    const double percentile = real_number(word).value_or(0);
    if (!(percentile > 0 && percentile < 100)) {
      throw UserError(fmt::format("-z needs percentiles between 0 and 100, not '{}'.", word));
    }
    percentiles.push_back(percentile);
  }
  return percentiles;
}

void take_flag(Flags& flags, int letter, const std::string& value, const Program& program) {
  if (letter == 'm') flags.settings["size"] = sizes_in(value, program);
  if (letter == 'i') flags.counts.timed = count_in('i', value, 1);
  if (letter == 'x') flags.counts.warm_up = count_in('x', value, 0);
  if (letter == 'c') flags.counts.checks_each = true;
  if (letter == 'z') flags.percentiles = percentiles_in(value);
  if (letter == 'W') flags.settings["depth"] = std::to_string(count_in('W', value, 1));
  if (letter == 'h') flags.wants_help = true;
  if (letter == oversubscribe_flag) flags.oversubscribe = true;
  if (letter != 'w' && letter != 's') return;
  const Axis& axis =
      *find_benchmark(program.benchmark)->find_axis(letter == 'w' ? "window" : "sync");
  if (axis_values(axis, &value, 2).size() > 1) {
    throw UserError(fmt::format("-{:c} takes one value. Run once for each.", letter));
  }
  flags.settings[axis.name] = value;
}

// Open MPI starts more ranks than cores only if told to, and then says so to each.
bool launcher_oversubscribes() {
  const char* value = std::getenv("OMPI_MCA_mpi_oversubscribe");
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace

Flags parse_flags(const Program& program, Words command) {
  std::string letters = ":";
  std::vector<option> names;
  for (const Flag& flag : flags_of(program)) {
    if (flag.letter != oversubscribe_flag) {
      letters += flag.letter + std::string(static_cast<std::size_t>(flag.value), ':');
    }
    names.push_back({flag.name, flag.value, nullptr, flag.letter});
  }
  names.emplace_back();
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  const auto count = static_cast<int>(words.size());

  Flags flags{.settings = program.settings, .oversubscribe = launcher_oversubscribes()};
  flags.settings["size"] = sizes_in(":", program);
  optind = 0;
  for (int letter = 0;
       (letter = getopt_long(count, words.data(), letters.c_str(), names.data(), nullptr)) != -1;) {
    const std::string word = words[static_cast<std::size_t>(optind - 1)];
    if (letter == ':') throw UserError(word + " needs a value. See --help.");
    if (letter == '?') {
      throw UserError(
          fmt::format("hopmark's {} does not take {}. Leave it out; --help lists its flags.",
                      program.name, optopt == 0 ? word : fmt::format("-{:c}", optopt)));
    }
    take_flag(flags, letter, optarg == nullptr ? "" : optarg, program);
  }
  for (auto rest = words.begin() + optind; rest != words.end(); ++rest) {
    if (std::string_view(*rest) == "H") continue;
    throw UserError(fmt::format(
        "hopmark's {} does not take '{}'. Its buffers are in host memory: write H H, or nothing.",
        program.name, *rest));
  }
  return flags;
}

std::string usage_of(const Program& program) {
  std::string usage = fmt::format(
      "Usage: mpirun -n 2 {} [FLAGS] [H H]\n\nhopmark's {}, with OSU's flags and layout. It always "
      "checks the data.\n\n",
      program.name, program.benchmark);
  for (const Flag& flag : flags_of(program)) {
    usage += fmt::format("  {:4}--{} {}\n",
                         flag.letter == oversubscribe_flag ? "" : fmt::format("-{},", flag.letter),
                         flag.name, flag.usage);
  }
  return usage;
}

}  // namespace hopmark::osu
