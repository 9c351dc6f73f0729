#include "store/import/serials.hpp"

#include <algorithm>

#include "store/import/dates.hpp"

namespace hopmark {
namespace {

using Run = NumberedLine::Run;

bool is_counter(const NumberedLine& line, std::size_t i) {
  const Run& run = line[i];
  const std::string_view name = line.word_before(run);
  if (run.digits() > 3 || line.joint(i) == '.') return false;
  // "iter=100" is rather how many there are.
  if (line.at(run.begin - 1) == '=' && run.value >= 20 && run.value % 10 == 0) return false;
  if (is_letter(line.at(run.end))) return is_among(line.word_after(run), "st nd rd th");
  // "[2/5]", "run 2/5" and "2 of 5".
  const bool is_total =
      i > 0 && line.is_hidden(line[i - 1]) && (line.joint(i - 1) == '/' || name == "of");
  const bool has_total = (name.empty() && line.word_after(run) == "of") ||
                         (line.joint(i) == '/' && is_one_of(line.at(run.begin - 1), "[("));
  const bool is_named = names_counter(name) ||
                        (is_among(name, "test sample") && is_one_of(line.at(run.begin - 1), " #"));
  return is_total || has_total || (is_named && !line.is_option(name));
}

bool is_job(const NumberedLine& line, std::size_t i) {
  const Run& run = line[i];
  const std::string_view name = line.word_before(run);
  if (is_among(name, "job jobid stepid pid ppid tid")) return true;
  if (name == "process" && run.digits() == 3) return true;
  if (name == "task" && name != line.word_ending_near(run.begin)) return true;
  if (run.digits() > 3 && is_among(name, "slurm process allocation session port run")) return true;
  if (is_one_of(line.joint(i - 1), "._") && line.word_before(line[i - 1]).starts_with("job"))
    return true;
  const bool is_in_path =
      is_one_of(line.at(run.begin - 1), "/._-") || is_one_of(line.at(run.end), "/.");
  // Nodes have leading zeros, and jobs have none.
  return run.digits() > 4 && line.at(run.begin) != '0' && !run.is_round() && is_in_path &&
         !names_quantity(name) && !line.is_version(run) &&
         (!is_letter(line.at(run.begin - 1)) || name == "o");
}

// "[n1:4100]", "n1:4100:4101", "[[4100,1],0]", "osu[4100]:", and the tag in "[3] text".
bool is_process(const NumberedLine& line, std::size_t i) {
  const Run& run = line[i];
  const char before = line.at(run.begin - 1);
  if (before == '[') {
    return (run.begin == 1 && run.end + 1 < line.lower().size()) ||
           (run.digits() > 3 &&
            (!is_letter(line.at(run.begin - 2)) || line.lower().compare(run.end, 2, "]:") == 0));
  }
  const std::size_t end = std::min(line.lower().find(' ', run.end), line.lower().size());
  const bool is_bracketed =
      line.at(end - 1) == ']' || (line.at(end - 2) == ']' && line.at(end - 1) == ':');
  return before == ':' && (is_bracketed || line.at(end + 1) == '[') &&
         (line.at(run.end) == ']' || line.joint(i) == ':' || line.joint(i - 1) == ':');
}

// The place of the first word that announces one.
std::size_t start_of_durations(const NumberedLine& line) {
  std::size_t start = std::string::npos;
  const std::string padded = " " + line.lower();
  for (const char* word : {" took", " elapsed", " duration", " timings", " load average"})
    start = std::min(start, padded.find(word));
  return is_among(line.lower().substr(0, line.lower().find(' ')), "real user sys") ? 0 : start;
}

bool is_duration(const NumberedLine& line, std::size_t i, bool is_announced) {
  const Run& run = line[i];
  if (is_one_of(line.joint(i - 1), ".m") && line.is_hidden(line[i - 1])) return true;
  if (is_letter(line.at(run.begin - 1))) return false;
  const std::string_view name = line.word_before(run);
  const bool has_unit =
      is_among(line.word_after(line[i + (line.joint(i) == '.' ? 1 : 0)]), "s sec secs seconds ms");
  // Not "10 ms delay".
  const bool starts_line =
      run.begin == 0 && (line.joint(i) == '.' || line.lower().ends_with(" elapsed") ||
                         letter_runs(line.lower()).size() == 1);
  return (is_announced && (has_unit || is_one_of(line.joint(i), ".m"))) ||
         (is_among(name, "elapsed took") && !line.is_option(name)) ||
         (name == "time" && !line.is_option(name) &&
          (has_unit || is_one_of(line.joint(i), ".m") || line.place_of(name) == 0)) ||
         (has_unit && (starts_line || is_among(name, "in after runtime")));
}

// The number in "tee out3.txt", but not in "--hostfile hosts3.txt".
void hide_serials_of_logs(NumberedLine& line) {
  for (const Run& run : line.runs()) {
    if (line.at(run.end) == '.' && is_among(line.word_after(run), log_endings) && run.value < 16 &&
        names_log(line.word_before(run)))
      line.hide(run);
  }
}

void hide_measurements(NumberedLine& line, std::size_t least_digits) {
  line.hide_from("0x", 8);
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Run& run = line[i];
    if (!is_letter(line.at(run.begin - 1)) &&
        (run.digits() >= least_digits || line.joint(i) == '.'))
      line.hide(run);
    if (line.joint(i - 1) == '.' && line.is_hidden(line[i - 1])) line.hide(run);
  }
}

}  // namespace

bool names_counter(std::string_view word) {
  return is_among(
      word,
      "run iteration iter rep repeat repetition trial try attempt round pass loop launch "
      "night day measurement execution i");
}

bool names_log(std::string_view word) {
  return is_among(word, log_endings) || word.ends_with("reduce") || word.ends_with("gather") ||
         is_among(
             word,
             "a f o r t test sample osu imb nccl output result results res data file bench "
             "benchmark lat latency bw bibw bandwidth pingpong alltoall bcast perf old new before "
             "after base baseline");
}

bool hide_serials(NumberedLine& line) {
  if (line.size() == 0) return false;
  line.hide_from("/tmp.", 10);
  for (const char* before_flux_job : {"jobid: f", "jobid=f", "job_id=f"})
    line.hide_from(before_flux_job, 6);
  hide_dates(line);
  const std::size_t durations = start_of_durations(line);
  bool has_counter = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Run& run = line[i];
    if (line.is_hidden(run) || names_quantity(line.word_after(run))) continue;
    if (is_counter(line, i)) {
      has_counter = true;
      line.hide(run.begin, run.end + (is_letter(line.at(run.end)) ? 2 : 0));  // as in "1st"
    } else if (is_job(line, i) || is_process(line, i) ||
               is_duration(line, i, run.begin > durations)) {
      line.hide(run);
    }
  }
  return has_counter;
}

std::string without_serials(const std::string& line) {
  NumberedLine numbers(line);
  hide_serials(numbers);
  hide_serials_of_logs(numbers);
  return numbers.text();
}

std::string without_measurements(const std::string& line) {
  NumberedLine numbers(line);
  hide_serials(numbers);
  const auto says = [&](const char* words) {
    return numbers.lower().find(words) != std::string::npos;
  };
  // NCCL numbers its connections as they come.
  if (!says(" set ") && !says("version"))
    hide_measurements(numbers, says(" nccl info ") && !says(" channels") ? 1 : 4);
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
    return is_event(word) || names_counter(word) ||
           is_among(word,
                    "running next job jobid batch submitted slurm id pid number time elapsed took "
                    "total real user sys s sec seconds ms m of at in on the is was test sample "
                    "srun salloc queued and waiting for resources has been allocated granted "
                    "allocation pending");
  };
  return has_subject && std::ranges::all_of(words, says_nothing) &&
         std::ranges::none_of(masked_line, [](char c) { return is_digit(c) || (c & 0x80) != 0; });
}

}  // namespace hopmark
