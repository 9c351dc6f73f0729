#include "store/import/dates.hpp"

#include <algorithm>

namespace hopmark {
namespace {

using Run = NumberedLine::Run;

constexpr std::string_view month_names =
    "jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july "
    "august september october november december";
constexpr std::string_view day_names =
    "mon tue wed thu fri sat sun monday tuesday wednesday thursday friday saturday sunday";
constexpr std::string_view zone_names =
    "am pm utc gmt cet cest eet eest wet west bst est edt cst cdt mst mdt pst pdt jst kst ist msk "
    "aest aedt";
// As date(1) prints them in German, French, Spanish, Italian, Portuguese, Dutch, Swedish, Danish,
// Norwegian, Finnish, Polish, Czech, Turkish and Russian.
constexpr std::string_view foreign_day_names =
    "mo di mi do fr sa so lun mar mer jeu ven sam dim mié jue vie sáb dom gio sab seg ter qua qui "
    "sex ma wo vr za zo mån tis ons tor fre lör sön man tir lør søn ti on to lø sø ke pe la su pon "
    "wto śro czw pią sob nie po Út st Čt pá ne pzt sal Çrş prş cum cts paz Пн Вт Ср Чт Пт Сб Вс";

// "2026-01-05", "1/5/26", or "05.01.26" before a time.
bool starts_date_of_three(const NumberedLine& line, std::size_t i) {
  const char joint = line.joint(i);
  if (!is_one_of(joint, "-/._") || line.joint(i + 1) != joint) return false;
  const Run& first = line[i];
  const Run& last = line[i + 2];
  // Not the 2021.9.1 of a version.
  const auto is_day = [&](const Run& each) {
    return each.value >= 1 && each.value <= 31 &&
           (each.digits() == 2 || !first.is_year() || joint == '-');
  };
  if (!is_day(line[i + 1])) return false;
  if (first.is_year()) return is_day(last);
  const bool has_time = line.joint(i + 2) == ' ' && line.joint(i + 3) == ':';
  return is_day(first) && std::min(first.value, line[i + 1].value) <= 12 &&
         (last.is_year() || (last.digits() == 2 && (joint == '/' || has_time)));
}

// How many runs a date takes that starts with this one.
std::size_t date_length(const NumberedLine& line, std::size_t i) {
  const Run& run = line[i];
  if (line.is_version(run)) return 0;
  if (starts_date_of_three(line, i)) return 3;
  const std::string digits = line.lower().substr(run.begin, run.digits());
  const bool is_compact = (digits.size() == 8 || digits.size() == 12 || digits.size() == 14) &&
                          digits.starts_with("20") && digits.substr(4, 2) <= "12";
  const bool is_epoch = digits.size() >= 10 && digits.size() % 3 == 1 && digits[0] == '1';
  if ((is_compact || is_epoch) && !run.is_round()) return is_epoch && line.joint(i) == '.' ? 2 : 1;
  const bool has_month =
      is_among(line.word_before(run), month_names) || is_among(line.word_after(run), month_names);
  return has_month && (run.value <= 31 || run.is_year()) ? 1 : 0;
}

bool hide_date(NumberedLine& line, std::size_t i) {
  std::size_t length = line.is_hidden(line[i]) ? 0 : date_length(line, i);
  if (length == 0) return false;
  const auto is_next = [&](std::size_t offset, std::size_t digits) {
    const std::size_t last = i + length + offset - 1;
    return (is_one_of(line.joint(last), "-_.t") ||
            (line.joint(last) == ' ' && line.joint(last + 1) == '.' &&
             line.joint(last + 2) == '.')) &&
           line[i + length + offset].digits() == digits;
  };
  if (is_next(0, 2) && is_next(1, 2)) {
    length += is_next(2, 2) ? 3U : 2U;
  } else if (is_next(0, 6) || (is_next(0, 4) && !line[i + length].is_round())) {
    ++length;
  }
  line.hide(line[i].begin, line[i + length - 1].end);
  return true;
}

// Without a date, "8:16" is rather a range of sizes.
bool hide_time(NumberedLine& line, std::size_t i, bool has_date) {
  const auto goes_on = [&](std::size_t last) {
    return line.joint(last) == ':' && line[last + 1].digits() == 2 && line[last + 1].value <= 60;
  };
  if (line[i].digits() > 2 || !goes_on(i)) return false;
  const char before = line.at(line[i].begin - 1);
  // Part of a list of cores.
  if (line.joint(i - 1) == ':' || line.joint(i + 2) == ':' ||
      (before == ':' && line[i].digits() < 2))
    return false;
  if (!goes_on(i + 1) && !has_date && before != '[' && line.word_before(line[i]) != "at")
    return false;
  std::size_t last = i + (goes_on(i + 1) ? 2 : 1);
  if (is_one_of(line.joint(last), ".,")) ++last;
  line.hide(line[i].begin - (before == 't' && is_digit(line.at(line[i].begin - 2)) ? 1 : 0),
            line[last].end + (line.at(line[last].end) == 'z' ? 1 : 0));
  const std::size_t end = line[last].end;
  const bool has_offset =
      line.joint(last) == '+' ||
      (last + 1 < line.size() && line[last + 1].begin == end + 2 && line[last + 1].digits() == 4 &&
       line.at(end) == ' ' && is_one_of(line.at(end + 1), "+-"));
  if (has_offset) line.hide(end, line[last + 1].end);
  return true;
}

std::string_view between(const NumberedLine& line, const Run& first, const Run& second) {
  return std::string_view(line.lower()).substr(first.end, second.begin - first.end);
}

// "Di 3. Mär 10:00:00" and "mar. 03 mars 2026". After a weekday and a day, any word is the month.
void hide_foreign_date(NumberedLine& line, std::size_t i) {
  const Run& day = line[i];
  const Run& next = line[i + 1];
  const bool has_year_and_time = (next.is_year() && line.joint(i + 2) == ':') ||
                                 (line.joint(i + 1) == ':' && i + 4 < line.size() &&
                                  line[i + 4].is_year() && !is_one_of(line.joint(i + 4), "-/."));
  if (day.digits() > 2 || !has_year_and_time) return;
  Words month = split_at_blanks(between(line, day, next));
  std::erase_if(month, [](const std::string& word) { return is_among(word, ". de"); });
  const std::size_t end = line.lower().find_last_not_of("., ", day.begin - 1) + 1;
  const std::size_t begin = line.lower().find_last_of(" ([:=", end - 1) + 1;
  if (month.size() == 1 && end > begin &&
      is_among(std::string_view(line.lower()).substr(begin, end - begin), foreign_day_names))
    line.hide(begin, next.begin);
}

// "2026年 3月 3日 火曜日 10:00:00" and "2026. 03. 03. (화) 10:00:00".
void hide_asian_date(NumberedLine& line, std::size_t i) {
  const auto ends_year = [](std::string_view gap) {
    return gap.starts_with("年") || gap.starts_with("년") || gap == ". ";
  };
  const auto leads_on = [&](std::size_t from) {
    return from + 1 < line.size() && line[from + 1].digits() <= 2 &&
           std::ranges::none_of(between(line, line[from], line[from + 1]), is_letter);
  };
  if (!line[i].is_year() || !leads_on(i) || !leads_on(i + 1) ||
      !ends_year(between(line, line[i], line[i + 1])))
    return;
  const bool has_time = leads_on(i + 2) && line.joint(i + 3) == ':';
  line.hide(line[i].begin, line[i + (has_time ? 3 : 2)].end);
}

}  // namespace

void hide_weekdays(NumberedLine& line) { line.hide_words(day_names); }

void hide_dates(NumberedLine& line) {
  bool has_date = false;
  for (std::size_t i = 0; i < line.size(); ++i) has_date = hide_date(line, i) || has_date;
  for (std::size_t i = 0; i < line.size(); ++i) has_date = hide_time(line, i, has_date) || has_date;
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    hide_foreign_date(line, i);
    hide_asian_date(line, i);
  }
  if (!has_date) return;
  for (const std::string_view names : {month_names, day_names, zone_names}) line.hide_words(names);
  for (const Run& run : line.runs()) {
    if (run.is_year() && !run.is_round() && line.at(run.begin - 1) == ' ' &&
        line.at(run.end) != '.')
      line.hide(run);
  }
}

}  // namespace hopmark
