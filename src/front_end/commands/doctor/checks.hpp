#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "results/results.hpp"

// What would spoil a measurement.
namespace hopmark {

struct Concern {
  std::string topic;
  std::string what;
  std::string remedy;

  bool operator==(const Concern&) const = default;
};

// The frequency governors and a CPU quota, from the files under `sys`.
std::vector<Concern> check_settings(const std::filesystem::path& sys, const std::vector<int>& cpus);

// Watches for a moment how busy other work keeps the CPUs.
std::optional<Concern> check_load(const std::vector<int>& cpus);

// The binding and the clock that a launch turned out to have.
std::vector<Concern> check_launch(const Results& results);

}  // namespace hopmark
