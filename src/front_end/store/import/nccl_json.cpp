#include "store/import/nccl_json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "base/units.hpp"
#include "store/import/nccl_run.hpp"

namespace hopmark {
namespace {

using Document = nlohmann::json;

// It writes some numbers and truth values as strings.
std::string text_at(const Document& object, const char* key) {
  const Document value = object.value(key, Document(""));
  return lower_case(trim(value.is_string() ? value.get<std::string>() : value.dump()));
}

double number_at(const Document& object, const char* key) {
  return real_number(text_at(object, key)).value_or(NAN);
}

NcclRun::Row json_row(const Document& result, NcclRun& run) {
  NcclRun::Row row{result.at("size"), text_at(result, "type"), text_at(result, "redop"),
                   whole_number(text_at(result, "root")).value_or(-1)};
  row.count = whole_number(text_at(result, "count")).value_or(0);
  if (row.op == "none") row.op.clear();
  for (const bool is_in_place : {false, true}) {
    const Document part = result.value(is_in_place ? "in_place" : "out_of_place", Document());
    if (part.is_null()) continue;
    run.is_on_cpu_clock = part.contains("cpu_time");
    const double microseconds = number_at(part, run.is_on_cpu_clock ? "cpu_time" : "time");
    if (!(microseconds >= 0 && microseconds < 1e15) || row.size < 0 || row.size > max_number)
      throw Ambiguous("a size or a time is impossible");
    NcclRun::Figures figures{is_in_place,
                             {row.size},
                             std::fmax(0, number_at(part, "alg_bw")),
                             std::fmax(0, number_at(part, "bus_bw"))};
    if (microseconds > 1e-9) figures.timed.time_s = microseconds / 1e6;
    if (!part.value("nwrong", Document()).is_null()) figures.error = number_at(part, "nwrong");
    row.figures.push_back(figures);
  }
  if (row.figures.empty()) throw Ambiguous("a result has no time");
  return row;
}

// It holds the whole environment, in which a batch system changes much from job to job.
Words settings_in(const Document& document) {
  Words settings;
  for (const std::string& setting : document.value("env", Words())) {
    if (is_among(setting.substr(0, setting.find_first_of("_=")),
                 "NCCL RCCL UCX FI OFI CUDA HIP HSA LD LOADEDMODULES"))
      settings.push_back(setting);
  }
  std::ranges::sort(settings);
  return settings;
}

void read_setup(const Document& document, NcclRun& run) {
  Words arguments = document.value("args", Words());
  if (!arguments.empty())
    run.program = lower_case(arguments[0].substr(arguments[0].rfind('/') + 1));
  // Each repeat needs another file.
  const auto output = std::ranges::find_if(
      arguments, [](const std::string& word) { return word == "-J" || word == "--output_file"; });
  arguments.erase(output, output + std::min<std::ptrdiff_t>(2, arguments.end() - output));
  Words command = run.command = settings_in(document);
  command.push_back(join(arguments, " "));
  std::ranges::transform(command, command.begin(), without_serials);
  run.traits[Trait::command] = shared(command);

  const Document config = document.value("config", Document::object());
  Words heading{"nccl_version=" + text_at(document, "nccl_version")};
  for (const auto& item : config.items()) {
    if (item.value().is_primitive())
      heading.push_back(item.key() + "=" + text_at(config, item.key().c_str()));
  }
  run.traits[Trait::heading] = shared(heading);
  // It lists only the first GPU of each process.
  const std::int64_t last_of_process =
      std::int64_t{config.value("nthreads", 1)} * config.value("ngpus", 1) - 1;
  for (const Document& device : config.value("devices", Document::array())) {
    const std::int64_t rank = device.value("rank", 0);
    run.devices.push_back(
        {rank + last_of_process, text_at(device, "group"), text_at(device, "hostname"),
         "device " + text_at(device, "device") + " " + text_at(device, "device_info")});
  }
}

}  // namespace

bool is_nccl_json(std::string_view start) {
  const auto has_key = [&](std::string_view key) { return start.find(key) != std::string::npos; };
  return has_key("\"nccl_version\"") || (has_key("\"args\"") && has_key("_perf\""));
}

Tables read_nccl_json(const std::string& document, const std::string& path) {
  Tables found;
  try {
    const Document parsed = Document::parse(document);
    NcclRun run;
    run.path = run.place = path;
    read_setup(parsed, run);
    for (const Document& result : parsed.at("results")) run.rows.push_back(json_row(result, run));
    const auto has_failed = [&](const char* key) {
      return text_at(parsed.value(key, Document::object()), "okay") == "false";
    };
    run.is_in_bounds = !has_failed("out_of_bounds");
    if (!parsed.contains("out_of_bounds") || run.rows.empty())
      found.gaps.push_back(path + " holds a run of nccl-tests that does not reach its end");
    // Its first version misspelt the key.
    if (has_failed("average_bus_bandwidth") || has_failed("average_bus_bandwidith"))
      found.gaps.push_back(path + " reports too low a bus bandwidth");
    for (const std::string& error : parsed.value("errors", Words())) {
      if (!error.empty()) found.errors.push_back(path + " reports an error");
    }
    found.tables = tables_of(std::move(run));
  } catch (const Document::exception&) {
    found.gaps.push_back(path + " is JSON of nccl-tests that is cut off or damaged");
  } catch (const Ambiguous& error) {
    found.gaps.push_back(path + " is JSON of nccl-tests in which " + error.what());
  }
  return found;
}

}  // namespace hopmark
