#include "entry/osu/flags.hpp"

#include <fmt/format.h>
#include <getopt.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/error.hpp"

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
    Flag{'i', "iterations", required_argument, "N  timed repetitions; by default enough for 20 ms"},
    Flag{'x', "warmup", required_argument, "N  repetitions before them; by default until steady"},
    Flag{'c', "validation", optional_argument, " then repeat as many, untimed, and check each one"},
    Flag{'u', "validation-warmup", required_argument, "N  has no effect: checks are never timed"},
    Flag{'f', "full", no_argument, " also the fastest and the slowest rank, and the iterations"},
    Flag{'T', "type", required_argument, "mpi_char|mpi_int|mpi_float|all  (mpi_char)"},
    Flag{'M', "mem-limit", required_argument,
         "BYTES  leave out sizes whose buffer is larger (512M)"},
    Flag{'l', "in-place", no_argument, " pass MPI_IN_PLACE"},
    Flag{'b', "buffer-num", required_argument,
         "single|multiple  buffers for the messages in flight"},
    Flag{'p', "num-pairs", required_argument, "N  pairs of ranks (half of the ranks)"},
    Flag{'R', "print-rate", required_argument, "0|1  print the message rate (1)"},
    Flag{'V', "vary-window", no_argument, " measure with 1 to 128 messages in flight"},
    Flag{'z', "tail-lat", optional_argument, " percentiles 50, 90 and 99, or as in -z25,75"},
    Flag{'W', "window-size", required_argument, "N  messages in flight (64)"},
    Flag{'w', "win-options", required_argument, "allocate|create|dynamic"},
    Flag{'s', "sync-option", required_argument, "flush|flush_local|lock|lock_all|pscw|fence"},
    Flag{'d', "accelerator", required_argument, "cuda|managed  where a collective's buffers lie"},
    Flag{'h', "help", no_argument, ""},
    Flag{'v', "version", no_argument, ""},
    Flag{oversubscribe_flag, "oversubscribe", no_argument, " allow ranks to share cores"}};

std::vector<Flag> flags_of(const Program& program) {
  const std::string letters =
      (program.prints_startup() ? "hv" : "mixcuzdhv") + program.flags + oversubscribe_flag;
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

void take_sizes(Flags& flags, const std::string& text, const Program& program) {
  Words ends = split(text, ':');
  if (ends.size() == 1) ends.emplace(ends.begin());
  if (ends.size() != 2) throw UserError(fmt::format("-m needs MAX or MIN:MAX, not '{}'.", text));
  flags.smallest = ends[0].empty() ? 1 : parse_number(ends[0]);
  flags.largest =
      ends[1].empty() ? std::max(flags.smallest, program.largest_size()) : parse_number(ends[1]);
  if (flags.smallest > flags.largest) {
    throw UserError(
        fmt::format("-m {} ends below its first size, {}. Raise MAX.", text, flags.smallest));
  }
}

std::string choice_in(char flag, const std::string& text, const Words& choices) {
  std::string word = lower_case(text);
  if (std::ranges::count(choices, word) > 0) return word;
  throw UserError(fmt::format("-{} has no value '{}'. {}The values are: {}.", flag, text,
                              suggestion(word, choices), join(choices, ", ")));
}

Words datatypes_in(const std::string& text) {
  Words types;
  for (const std::string& word : split(text, ',')) {
    const std::string type = choice_in('T', word, {"mpi_char", "mpi_int", "mpi_float", "all"});
    if (type == "all") return {"char", "int", "float"};
    if (std::ranges::count(types, type.substr(4)) == 0) types.push_back(type.substr(4));
  }
  return types;
}

// The smallest pool of cold buffers has one to send from and one to receive into for each message.
void take_buffers(Flags& flags, const std::string& text, const Program& program) {
  if (choice_in('b', text, {"single", "multiple"}) == "single" || !program.prints_bandwidth())
    return;
  flags.settings[axis::buffers] = "cold";
  flags.settings[axis::cache] = "1";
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
  switch (letter) {
    case 'm':
      return take_sizes(flags, value, program);
    case 'b':
      return take_buffers(flags, value, program);
    case 'i':
      flags.counts.timed = count_in('i', value, 1);
      break;
    case 'x':
      flags.counts.warm_up = count_in('x', value, 0);
      break;
    case 'c':
      if (!value.empty()) throw UserError("-c writes no log. Give it without a value.");
      flags.counts.checks_each = true;
      break;
    case 'u':
      count_in('u', value, 0);
      break;
    case 'z':
      flags.percentiles = percentiles_in(value);
      break;
    case 'f':
      flags.prints_extremes = true;
      break;
    case 'l':
      flags.settings[axis::place] = "in_place";
      break;
    case 'T':
      flags.datatypes = datatypes_in(value);
      break;
    case 'M':
      flags.memory_limit = parse_number(value);
      break;
    case 'W':
      flags.settings[axis::depth] = std::to_string(count_in('W', value, 1));
      break;
    case 'p':
      flags.settings[axis::pairs] = std::to_string(count_in('p', value, 1));
      break;
    case 'R':
      flags.prints_rate = choice_in('R', value, {"0", "1"}) == "1";
      break;
    case 'V':
      flags.varies_window = true;
      break;
    case 'd':
      flags.accelerator = choice_in('d', value, {"cuda", "managed"});
      break;
    case 'h':
      flags.wants_help = true;
      break;
    case 'v':
      flags.wants_version = true;
      break;
    case oversubscribe_flag:
      flags.oversubscribe = true;
      break;
    default: {
      const Axis& axis =
          *find_benchmark(program.benchmark)->find_axis(letter == 'w' ? "window" : "sync");
      flags.settings[axis.name] = choice_in(static_cast<char>(letter), value, axis.choices);
    }
  }
}

// As in OSU, two letters place the buffers of a pair, and -d those of a collective.
void take_memory(Flags& flags, const Words& letters, const Program& program) {
  const std::map<std::string, std::string> kinds{{"H", "host"}, {"D", "cuda"}, {"M", "managed"}};
  const bool is_paired = !program.is_collective() && !program.prints_startup();
  for (const std::string& letter : letters) {
    if (letter == "H" || (is_paired && kinds.contains(letter) && letters.size() == 2)) continue;
    throw UserError(fmt::format("hopmark's {} does not take '{}'. {}", program.name,
                                join(letters, " "),
                                is_paired ? "Give two of H, D and M, as in D D."
                                          : "For GPU memory, give -d cuda or -d managed."));
  }
  if (is_paired && letters.size() == 2) {
    flags.settings[axis::memory] = kinds.at(letters[0]);
    if (letters[1] != letters[0]) flags.settings[axis::peer_memory] = kinds.at(letters[1]);
  } else if (!is_paired && !flags.accelerator.empty()) {
    flags.settings[axis::memory] = flags.accelerator;
  }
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

  Flags flags{.settings = program.settings,
              .largest = program.largest_size(),
              .prints_rate = program.has_pairs(),
              .oversubscribe = launcher_oversubscribes()};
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
  take_memory(flags, {words.begin() + optind, words.end()}, program);
  if (flags.varies_window && !flags.settings.try_emplace(axis::depth, "1:128").second)
    throw UserError("-V and -W contradict each other. Drop one.");
  return flags;
}

std::string usage_of(const Program& program) {
  std::string usage = fmt::format(
      "Usage: mpirun -n 2 {0} [FLAGS] [H|D|M H|D|M]\n\nMeasures what OSU's {0} measures, with its "
      "flags "
      "and layout. It always checks the data.\n\n",
      program.name);
  for (const Flag& flag : flags_of(program)) {
    usage += fmt::format("  {:4}--{} {}\n",
                         flag.letter == oversubscribe_flag ? "" : fmt::format("-{},", flag.letter),
                         flag.name, flag.usage);
  }
  return usage;
}

}  // namespace hopmark::osu
