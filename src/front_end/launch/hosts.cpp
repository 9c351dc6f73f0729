#include "launch/hosts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <set>
#include <span>
#include <unordered_map>
#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

constexpr std::size_t longest_name = 255;

void require_few(std::size_t hosts) {
  if (hosts > max_hosts) {
    throw UserError(
        fmt::format("there are more hosts than the limit of {}. Name fewer.", max_hosts));
  }
}

[[noreturn]] void refuse_list(std::string_view list) {
  throw UserError(fmt::format("'{}' is not a list of host names. Write A,B or node[01-04,07].",
                              list.substr(0, longest_name)));
}

// "01-03,7" gives 01, 02, 03 and 7.
Words numbers_in(std::string_view ranges, std::string_view item) {
  Words numbers;
  for (const std::string& range : split(ranges, ',')) {
    const Words ends = split(range, '-');
    const auto first = whole_number(ends.front());
    const auto last = whole_number(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last) refuse_list(item);
    require_few(numbers.size() + static_cast<std::size_t>(*last - *first));
    for (std::int64_t step = 0; step <= *last - *first; ++step)
      numbers.push_back(fmt::format("{:0{}}", *first + step, ends.front().size()));
  }
  return numbers;
}

Words expand(std::string_view item) {
  Words names{""};
  for (std::string_view rest = item; !rest.empty();) {
    const bool is_range = rest.front() == '[';
    const std::size_t end = rest.find(is_range ? ']' : '[');
    if (is_range && end == std::string_view::npos) refuse_list(item);
    const Words parts = is_range ? numbers_in(rest.substr(1, end - 1), item)
                                 : Words{std::string(rest.substr(0, end))};
    require_few(names.size() * parts.size());
    Words longer;
    for (const std::string& name : names) {
      for (const std::string& part : parts) longer.push_back(name + part);
    }
    names = std::move(longer);
    if (names.back().size() > longest_name) refuse_list(item);
    rest.remove_prefix(std::min(rest.size(), is_range ? end + 1 : end));
  }
  // A launcher hands the name to ssh and to a shell.
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_.@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (names.front().starts_with('-') || !std::ranges::all_of(names.front(), is_plain))
    refuse_list(item);
  return names;
}

// At commas and blanks, except within a range.
Words items_of(std::string_view list) {
  Words items(1);
  for (bool is_in_range = false; const char c : list) {
    if (c == '[' || c == ']') is_in_range = c == '[';
    if (is_in_range || (c != ',' && std::isspace(static_cast<unsigned char>(c)) == 0)) {
      items.back() += c;
    } else {
      items.emplace_back();
    }
  }
  std::erase(items, "");
  return items;
}

// What follows a host's name: "4", "slots=4", or a setting for the launcher.
std::optional<std::int64_t> slots_in(const std::string& setting, const std::string& host) {
  const Words sides = split(lower_case(setting), '=');
  const std::set<std::string> counts{"slots", "cpu", "count"};
  const std::set<std::string> limits{"max_slots", "max-slots", "slots-max", "slots_max",
                                     "max_cpu",   "max-cpu",   "max_count", "max-count"};
  if (sides.size() > 1 && !counts.contains(sides[0]) && !limits.contains(sides[0])) {
    throw UserError(fmt::format(
        "hopmark cannot pass {}'s setting '{}' to the launcher. Remove it, or give your own launch "
        "command with --launcher.",
        host, setting.substr(0, longest_name)));
  }
  const auto slots = whole_number(sides.back());
  if (!slots || *slots < 0 || sides.size() > 2) refuse_list(host + ":" + setting);
  return limits.contains(sides[0]) && *slots > 0 ? std::nullopt : slots;
}

class HostSet {
 public:
  // `settings` are for all of its hosts.
  void add_list(std::string_view list, const Words& settings = {}) {
    for (const std::string& item : items_of(list)) {
      Words parts = split(item, ':');
      if (parts.front().empty()) refuse_list(item);
      const Words names = expand(parts.front());
      append(parts, settings);
      std::int64_t slots = 1;
      for (const std::string& setting : std::span(parts).subspan(1)) {
        if (const auto count = slots_in(setting, parts.front()); count && slots > 0) slots = *count;
      }
      add(names, slots);
    }
  }

  // A host or a list, and then its settings.
  void add_line(std::string_view line) {
    Words words = split_at_blanks(join(split(line, '='), "="));
    if (words.size() > 1 && whole_number(words[1])) return add_counted(words, line);
    const auto is_setting = [](const std::string& word) { return word.find('=') < word.find(':'); };
    const auto settings = std::ranges::find_if(words, is_setting);
    const Words list(words.begin(), settings);
    const auto goes_on = [](const std::string& word) { return word.ends_with(','); };
    if (words.empty()) return;
    if (list.empty() || !std::all_of(list.begin(), list.end() - 1, goes_on) ||
        !std::all_of(settings, words.end(), is_setting))
      refuse_line(line);
    add_list(join(list, ""), {settings, words.end()});
  }

  [[nodiscard]] HostList result(const std::string& source) const {
    constexpr std::size_t most_idle = 5;
    HostList list{hosts_, {}};
    std::erase_if(list.hosts,
                  [&](const std::string& host) { return slots_.at(lower_case(host)) == 0; });
    Words idle = hosts_;
    std::erase_if(idle, [&](const std::string& host) { return slots_.at(lower_case(host)) > 0; });
    if (!idle.empty()) {
      list.notes.push_back(fmt::format("{} gives 0 slots to {}, so no rank runs there", source,
                                       listed(idle, most_idle)));
    }
    if (std::ranges::any_of(slots_, [](const auto& entry) { return entry.second > 1; })) {
      list.notes.push_back(fmt::format(
          "the slot counts in {} are not used; -n and --ranks-per-host set the number of ranks",
          source));
    }
    if (list.hosts.empty() && !idle.empty())
      throw UserError(source + " gives every host 0 slots. Give some host 1 or more.");
    return list;
  }

 private:
  [[noreturn]] static void refuse_line(std::string_view line) {
    throw UserError(
        fmt::format("'{}' is several words. Write one host on each line, and # before a comment.",
                    trim(line).substr(0, longest_name)));
  }

  // Grid Engine writes "host slots queue@host cores", and LSF "host slots host slots".
  void add_counted(const Words& words, std::string_view line) {
    const bool has_queue =
        words.size() > 2 && words.size() <= 4 && words[2].find('@') != std::string::npos;
    for (std::size_t index = 0; index < (has_queue ? 1 : words.size()); index += 2) {
      if (index + 1 == words.size() || !whole_number(words[index + 1])) refuse_line(line);
      add_list(words[index], {words[index + 1]});
    }
  }

  // A host that is listed again gets more slots, as in PBS's files.
  void add(const Words& names, std::int64_t slots) {
    for (const std::string& name : names) {
      const auto [entry, is_new] = slots_.try_emplace(lower_case(name), 0);
      if (is_new) hosts_.push_back(name);
      entry->second += std::min<std::int64_t>(slots, 2);
    }
    require_few(hosts_.size());
  }

  Words hosts_;
  std::unordered_map<std::string, std::int64_t> slots_;
};

}  // namespace

HostList parse_host_list(std::string_view list) {
  HostSet set;
  set.add_list(list);
  HostList found = set.result("--hosts");
  if (found.hosts.empty()) refuse_list(list);
  return found;
}

HostList read_host_file(const std::string& path) {
  HostSet set;
  LineReader lines(path, "host names");
  while (const auto line = lines.next()) {
    try {
      set.add_line(line->substr(0, line->find('#')));
    } catch (const UserError& error) {
      lines.refuse(error.what());
    }
  }
  HostList found = set.result(path);
  if (found.hosts.empty()) throw UserError(path + " names no host. Write one on each line.");
  return found;
}

}  // namespace hopmark
