#include "store/import/serials.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "base/units.hpp"

namespace hopmark {
namespace {

constexpr std::string_view month_names =
    "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july "
    "august september october november december";
constexpr std::string_view day_names =
    "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday";
constexpr std::string_view counter_names =
    "run iteration iter rep repeat repetition trial try attempt round pass loop launch "
    "night day measurement i";
constexpr std::string_view log_endings = "log txt out dat gz json stdout";

constexpr std::int64_t too_long = max_number + 1;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_one_of(char c, std::string_view some) { return some.find(c) != std::string_view::npos; }

bool names_quantity(std::string_view word) {
  return word.ends_with("node") ||
         is_among(word,
                  "n np nodes ppn rank ranks proc procs processes tasks g gpu gpus thread threads "
                  "size bytes kb mb core cores cpu cpus pairs window host hosts rails nics "
                  "channels socket numa v version");
}

// A name that says nothing of a setting, so that "osu3" is the third log and "ompi5" is not.
bool names_log(std::string_view word) {
  return is_among(word, log_endings) || word.ends_with("reduce") || word.ends_with("gather") ||
         is_among(
             word,
             "a f o r t test sample osu imb nccl output result results res data file bench "
             "benchmark lat "
             "latency bw bibw bandwidth pingpong alltoall bcast perf old new before after base "
             "baseline");
}

// The digits of one line, some of which get hidden.
class Numbers {
 public:
  struct Run {
    std::size_t begin;
    std::size_t end;
    std::int64_t value;  // `too_long` if it is

    [[nodiscard]] std::size_t digits() const { return end - begin; }
    // As sizes and limits are, and few job numbers.
    [[nodiscard]] bool is_round() const {
      const auto bits = static_cast<std::uint64_t>(value);
      std::int64_t leading = value;
      while (leading > 0 && leading % 10 == 0) leading /= 10;
      return (value % 1000 == 0 && leading < 1000) || std::has_single_bit(bits + 1) ||
             (value % kibi == 0 && bits >> std::countr_zero(bits) < 32);
    }
    [[nodiscard]] bool is_year() const { return digits() == 4 && value >= 1990 && value < 2100; }
  };

  explicit Numbers(const std::string& line)
      : line_(line), lower_(lower_case(line)), is_hidden_(line.size()) {
    for (std::size_t end = 0; end < line.size(); ++end) {
      if (!is_digit(line[end])) continue;
      const std::size_t begin = end;
      while (is_digit(at(end))) ++end;
      runs_.push_back(
          {begin, end, whole_number(line.substr(begin, end - begin)).value_or(too_long)});
    }
  }

  void hide_serials() {
    if (runs_.empty()) return;
    for (const std::string& word : letter_runs(lower_)) {
      if (is_among(word, "module modules ml spack load loading loaded version"))
        names_software_ = true;
    }
    hide_from("/tmp.", 10);
    for (std::size_t i = 0; i < runs_.size(); ++i) hide_date(i);
    for (std::size_t i = 0; i < runs_.size(); ++i) hide_time(i);
    if (has_date_) hide_date_words();
    const std::size_t durations = start_of_durations();
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const Run& run = runs_[i];
      if (is_hidden(run) || names_quantity(word_after(run))) continue;
      if (is_counter(i)) {
        has_counter_ = true;
        hide(run.begin, run.end + (is_letter(at(run.end)) ? 2 : 0));  // as in "1st"
      } else if (is_job(i) || is_process(i) || is_duration(i, run.begin > durations)) {
        hide(run);
      }
    }
  }

  // The number in "tee out3.txt", but not in "--hostfile hosts3.txt".
  void hide_serials_of_logs() {
    for (const Run& run : runs_) {
      if (at(run.end) == '.' && is_among(word_after(run), log_endings) && run.value < 16 &&
          names_log(word_before(run)))
        hide(run);
    }
  }

  void hide_measurements(std::size_t least_digits) {
    hide_from("0x", 8);
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const Run& run = runs_[i];
      if (!is_letter(at(run.begin - 1)) && (run.digits() >= least_digits || joint(i) == '.'))
        hide(run);
      if (joint(i - 1) == '.' && is_hidden(runs_[i - 1])) hide(run);
    }
  }

  // In a file's name, a long number is a job's. Returns the last short one, if it may be a serial.
  std::optional<Run> hide_serials_of_name() {
    hide_words([](std::string_view word) { return is_among(word, day_names); });
    std::optional<Run> last;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const Run& run = runs_[i];
      if (is_hidden(run)) continue;
      const std::string_view name = word_before(run);
      const bool is_plain = at(run.begin - 1) != '=' && !names_quantity(name) &&
                            !names_quantity(word_after(run)) && !is_letter(at(run.end)) &&
                            joint(i - 1) != '.' && joint(i) != '.' &&
                            (!is_letter(at(run.begin - 1)) || names_log(name));
      // Not the 1500 of an MTU, or the 001234 of a node.
      const bool may_be_job =
          !run.is_round() &&
          (is_introduced(run) ||
           (at(run.begin) != '0' &&
            (run.digits() > 4 || (run.value % 100 != 0 && run.value % 256 != 0))));
      if (is_plain && run.digits() > 3 && may_be_job) {
        hide(run);
      } else if (is_plain && (!has_counter_ || run.value >= 100)) {
        last = run;
      }
    }
    return last;
  }

  // Whether what stands before the number in a file's name says that it counts logs.
  [[nodiscard]] bool is_introduced(const Run& run) const {
    const std::string_view word = word_before(run);
    return run.begin == 0 || names_log(word) || is_among(word, counter_names) ||
           is_among(word, "job slurm");
  }

  void hide(const Run& run) { hide(run.begin, run.end); }

  [[nodiscard]] std::string text() const {
    std::string text;
    for (std::size_t i = 0; i < line_.size(); ++i) {
      if (!is_hidden_[i]) {
        text += line_[i];
      } else if (i == 0 || !is_hidden_[i - 1]) {
        text += '#';
      }
    }
    return text;
  }

 private:
  // A blank beyond either end.
  [[nodiscard]] char at(std::size_t place) const {
    return place < lower_.size() ? lower_[place] : ' ';
  }
  [[nodiscard]] bool is_hidden(const Run& run) const { return is_hidden_[run.begin]; }
  void hide(std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) is_hidden_[i] = true;
  }

  // The one character between a run and the next, or 0.
  [[nodiscard]] char joint(std::size_t i) const {
    const bool is_joined =
        i < runs_.size() && i + 1 < runs_.size() && runs_[i + 1].begin == runs_[i].end + 1;
    return is_joined ? at(runs_[i].end) : '\0';
  }

  [[nodiscard]] std::string_view word_ending_near(std::size_t end) const {
    for (int gap = 0; gap < 3 && end > 0 && is_one_of(at(end - 1), " :=#_-.([<"); ++gap) --end;
    std::size_t begin = end;
    while (is_letter(at(begin - 1))) --begin;
    return std::string_view(lower_).substr(begin, end - begin);
  }
  [[nodiscard]] std::size_t place_of(std::string_view word) const {
    return static_cast<std::size_t>(word.data() - lower_.data());
  }
  // "job" also for "JOB_ID=7".
  [[nodiscard]] std::string_view word_before(const Run& run) const {
    const std::string_view word = word_ending_near(run.begin);
    // In "32n-7" the word belongs to the number before it.
    if (is_digit(at(place_of(word) - 1)) && !is_letter(at(run.begin - 1)) && names_quantity(word))
      return word.substr(0, 0);
    return is_among(word, "id no nr num number") ? word_ending_near(place_of(word)) : word;
  }
  [[nodiscard]] std::string_view word_after(const Run& run) const {
    const bool has_gap = run.end < lower_.size() && is_one_of(at(run.end), " -_.");
    const std::size_t begin = run.end + (has_gap ? 1 : 0);
    std::size_t end = begin;
    while (is_letter(at(end))) ++end;
    // In "run1_np4" the word belongs to the next number.
    const bool is_taken =
        is_digit(at(end)) || (is_one_of(at(end), "=:_- ") && is_digit(at(end + 1)));
    const std::string_view word = std::string_view(lower_).substr(begin, end - begin);
    return is_taken && names_quantity(word) ? "" : word;
  }
  [[nodiscard]] bool is_option(std::string_view word) const {
    return at(place_of(word) - 1) == '-' && is_one_of(at(place_of(word) - 2), " -");
  }

  void hide_words(const auto& is_chosen) {
    for (std::size_t begin = 0, end = 0; begin < lower_.size(); begin = ++end) {
      while (is_letter(at(end))) ++end;
      if (end > begin && is_chosen(std::string_view(lower_).substr(begin, end - begin)))
        hide(begin, end);
    }
  }

  // Addresses, and the names that mktemp makes.
  void hide_from(std::string_view start, std::size_t least) {
    for (auto begin = lower_.find(start); begin != std::string::npos;) {
      std::size_t end = begin + start.size();
      while (is_digit(at(end)) || is_letter(at(end))) ++end;
      if (end - begin - start.size() >= least) hide(begin + start.size(), end);
      begin = lower_.find(start, end);
    }
  }

  // As in "module load mpich/20260105", or "/opt/hpcx-20260105/bin".
  [[nodiscard]] bool is_version(const Run& run) const {
    const std::size_t start = lower_.rfind(' ', run.begin) + 1;
    const std::string word = lower_.substr(start, lower_.find(' ', run.begin) - start);
    const bool is_installed =
        std::ranges::any_of(
            std::array{"/opt/", "/usr/", "/bin/", "/lib", "/osu_"},
            [&](const char* part) { return word.find(part) != std::string::npos; }) &&
        word.find('/', run.end - start) != std::string::npos;
    return (names_software_ ||
            (is_installed && is_letter(at(run.begin - 2)) && at(run.begin - 1) != '/')) &&
           is_one_of(at(run.begin - 1), "/-@");
  }

  // How many runs a date takes that starts with this one.
  [[nodiscard]] std::size_t date_length(std::size_t i) const {
    const Run& run = runs_[i];
    if (is_version(run)) return 0;
    if (is_one_of(joint(i), "-/._") && joint(i + 1) == joint(i)) {
      const Run& last = runs_[i + 2];
      // Not the 2021.9.1 of a version.
      const auto is_day = [&](const Run& each) {
        return each.value >= 1 && each.value <= 31 &&
               (each.digits() == 2 || !run.is_year() || joint(i) == '-');
      };
      const bool has_short_year = joint(i) == '/' && last.digits() == 2;
      if (is_day(runs_[i + 1]) &&
          (run.is_year() ? is_day(last)
                         : is_day(run) && std::min(run.value, runs_[i + 1].value) <= 12 &&
                               (last.is_year() || has_short_year)))
        return 3;
    }
    const std::string digits = lower_.substr(run.begin, run.digits());
    const bool is_compact = (digits.size() == 8 || digits.size() == 12 || digits.size() == 14) &&
                            digits.starts_with("20") && digits.substr(4, 2) <= "12";
    const bool is_epoch = digits.size() >= 10 && digits.size() % 3 == 1 && digits[0] == '1';
    if ((is_compact || is_epoch) && !run.is_round()) return is_epoch && joint(i) == '.' ? 2 : 1;
    const bool has_month =
        is_among(word_before(run), month_names) || is_among(word_after(run), month_names);
    return has_month && (run.value <= 31 || run.is_year()) ? 1 : 0;
  }

  void hide_date(std::size_t i) {
    std::size_t length = is_hidden(runs_[i]) ? 0 : date_length(i);
    if (length == 0) return;
    has_date_ = true;
    const auto is_next = [&](std::size_t offset, std::size_t digits) {
      return is_one_of(joint(i + length + offset - 1), "-_.t") &&
             runs_[i + length + offset].digits() == digits;
    };
    if (is_next(0, 2) && is_next(1, 2)) {
      length += is_next(2, 2) ? 3U : 2U;
    } else if (is_next(0, 6) || (is_next(0, 4) && !runs_[i + length].is_round())) {
      ++length;
    }
    hide(runs_[i].begin, runs_[i + length - 1].end);
  }

  // Without a date, "8:16" is rather a range of sizes.
  void hide_time(std::size_t i) {
    const auto goes_on = [&](std::size_t last) {
      return joint(last) == ':' && runs_[last + 1].digits() == 2 && runs_[last + 1].value <= 60;
    };
    if (runs_[i].digits() > 2 || !goes_on(i)) return;
    const char before = at(runs_[i].begin - 1);
    // Part of a list of cores.
    if (joint(i - 1) == ':' || joint(i + 2) == ':' || (before == ':' && runs_[i].digits() < 2))
      return;
    if (!goes_on(i + 1) && !has_date_ && before != '[' && word_before(runs_[i]) != "at") return;
    std::size_t last = i + (goes_on(i + 1) ? 2 : 1);
    if (is_one_of(joint(last), ".,")) ++last;
    hide(runs_[i].begin - (before == 't' && is_digit(at(runs_[i].begin - 2)) ? 1 : 0),
         runs_[last].end + (at(runs_[last].end) == 'z' ? 1 : 0));
    if (joint(last) == '+') hide(runs_[last].end, runs_[last + 1].end);
    has_date_ = true;
  }

  void hide_date_words() {
    hide_words([](std::string_view word) {
      return is_among(word, month_names) || is_among(word, day_names) ||
             is_among(word, "am pm utc gmt cet cest bst est edt cst cdt mst mdt pst pdt jst ist");
    });
    for (const Run& run : runs_) {
      if (run.is_year() && !run.is_round() && at(run.begin - 1) == ' ' && at(run.end) != '.')
        hide(run);
    }
  }

  [[nodiscard]] bool is_counter(std::size_t i) const {
    const Run& run = runs_[i];
    const std::string_view name = word_before(run);
    if (run.digits() > 3 || joint(i) == '.') return false;
    // "iter=100" is rather how many there are.
    if (at(run.begin - 1) == '=' && run.value >= 20 && run.value % 10 == 0) return false;
    if (is_letter(at(run.end))) return is_among(word_after(run), "st nd rd th");
    // "[2/5]", "run 2/5" and "2 of 5".
    const bool is_total = i > 0 && is_hidden(runs_[i - 1]) && (joint(i - 1) == '/' || name == "of");
    const bool has_total = (name.empty() && word_after(run) == "of") ||
                           (joint(i) == '/' && is_one_of(at(run.begin - 1), "[("));
    const bool is_named = is_among(name, counter_names) ||
                          (is_among(name, "test sample") && is_one_of(at(run.begin - 1), " #"));
    return is_total || has_total || (is_named && !is_option(name));
  }

  [[nodiscard]] bool is_job(std::size_t i) const {
    const Run& run = runs_[i];
    const std::string_view name = word_before(run);
    if (is_among(name, "job jobid stepid pid ppid tid")) return true;
    if (name == "process" && run.digits() == 3) return true;
    if (name == "task" && name != word_ending_near(run.begin)) return true;
    if (run.digits() > 3 && is_among(name, "slurm process allocation session port run"))
      return true;
    if (is_one_of(joint(i - 1), "._") && word_before(runs_[i - 1]).starts_with("job")) return true;
    const bool is_in_path = is_one_of(at(run.begin - 1), "/._-") || is_one_of(at(run.end), "/.");
    // Nodes have leading zeros, and jobs have none.
    return run.digits() > 4 && at(run.begin) != '0' && !run.is_round() && is_in_path &&
           !names_quantity(name) && !is_version(run) &&
           (!is_letter(at(run.begin - 1)) || name == "o");
  }

  // "[n1:4100]", "n1:4100:4101", "[[4100,1],0]", and the tag of a rank or a prompt in "[3] text".
  [[nodiscard]] bool is_process(std::size_t i) const {
    const Run& run = runs_[i];
    const char before = at(run.begin - 1);
    if (before == '[') {
      return (run.begin == 1 && run.end + 1 < lower_.size()) ||
             (run.digits() > 3 && !is_letter(at(run.begin - 2)));
    }
    const std::size_t end = std::min(lower_.find(' ', run.end), lower_.size());
    const bool is_bracketed = at(end - 1) == ']' || (at(end - 2) == ']' && at(end - 1) == ':');
    return before == ':' && (is_bracketed || at(end + 1) == '[') &&
           (at(run.end) == ']' || joint(i) == ':' || joint(i - 1) == ':');
  }

  // The place of the first word that announces one.
  [[nodiscard]] std::size_t start_of_durations() const {
    std::size_t start = std::string::npos;
    const std::string padded = " " + lower_;
    for (const char* word : {" took", " elapsed", " duration", " timings", " load average"})
      start = std::min(start, padded.find(word));
    return is_among(lower_.substr(0, lower_.find(' ')), "real user sys") ? 0 : start;
  }

  [[nodiscard]] bool is_duration(std::size_t i, bool is_announced) const {
    const Run& run = runs_[i];
    if (is_one_of(joint(i - 1), ".m") && is_hidden(runs_[i - 1])) return true;
    if (is_letter(at(run.begin - 1))) return false;
    const std::string_view name = word_before(run);
    const bool has_unit =
        is_among(word_after(runs_[i + (joint(i) == '.' ? 1 : 0)]), "s sec secs seconds ms");
    return (is_announced && (has_unit || is_one_of(joint(i), ".m"))) ||
           (is_among(name, "elapsed took") && !is_option(name)) ||
           (name == "time" && !is_option(name) &&
            (has_unit || is_one_of(joint(i), ".m") || place_of(name) == 0)) ||
           (has_unit && (run.begin == 0 || is_among(name, "in after runtime")));
  }

  std::string line_;
  std::string lower_;
  std::vector<bool> is_hidden_;
  std::vector<Run> runs_;
  bool names_software_ = false;
  bool has_date_ = false;
  bool has_counter_ = false;
};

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

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

Words letter_runs(std::string_view text) {
  Words words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_letter(text[i])) continue;
    if (i == 0 || !is_letter(text[i - 1])) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(text[i]));
  }
  return words;
}

std::string without_serials(const std::string& line) {
  Numbers numbers(line);
  numbers.hide_serials();
  numbers.hide_serials_of_logs();
  return numbers.text();
}

std::string without_measurements(const std::string& line) {
  Numbers numbers(line);
  numbers.hide_serials();
  const std::string lower = lower_case(line);
  const auto says = [&](const char* words) { return lower.find(words) != std::string::npos; };
  // NCCL numbers its connections as they come.
  if (!says(" set ") && !says("version"))
    numbers.hide_measurements(says(" nccl info ") && !says(" channels") ? 1 : 4);
  return numbers.text();
}

bool is_bookkeeping(const std::string& masked_line) {
  constexpr std::string_view events =
      "start starts started starting begin end ends ended done finished complete completed date "
      "echo clear";
  const Words words = letter_runs(masked_line);
  const auto is_event = [&](const std::string& word) { return is_among(word, events); };
  // Alone, "on" or "night" may name a setting.
  const bool has_subject = words.empty() || masked_line.find('#', 1) != std::string::npos ||
                           std::ranges::any_of(words, is_event);
  const auto says_nothing = [&](const std::string& word) {
    return is_event(word) || is_among(word, counter_names) ||
           is_among(word,
                    "running next job jobid batch submitted slurm id pid number time elapsed took "
                    "total real user sys s sec seconds ms m of at in on the is was test sample "
                    "srun salloc queued and waiting for resources has been allocated granted "
                    "allocation pending");
  };
  return has_subject && std::ranges::all_of(words, says_nothing) &&
         std::ranges::none_of(masked_line, [](char c) { return is_digit(c) || (c & 0x80) != 0; });
}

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
    Numbers numbers(name);
    numbers.hide_serials();
    const auto last = numbers.hide_serials_of_name();
    const std::string with_number = words_of_name(numbers.text());
    if (last) numbers.hide(*last);
    names.push_back({with_number, words_of_name(numbers.text()),
                     last && last->begin > 0 && name[last->begin - 1] == '.',
                     !last || numbers.is_introduced(*last), name.ends_with(".out")});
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
