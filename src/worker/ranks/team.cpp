#include "ranks/team.hpp"

#include <algorithm>

namespace hopmark {
namespace {

// Texts travel padded with zeros.
std::string unpadded(const std::string& text) {
  return text.substr(0, text.find_last_not_of('\0') + 1);
}

}  // namespace

double Team::maximum(double mine) {
  return combine(mine, [](double a, double b) { return std::max(a, b); });
}

double Team::sum(double mine) { return combine(mine, std::plus()); }

std::size_t Team::longest(std::size_t mine) {
  return static_cast<std::size_t>(maximum(static_cast<double>(mine)));
}

std::vector<double> Team::maxima(std::vector<double> mine) {
  combine_bytes(mine.data(), mine.size() * sizeof(double), [&](const void* bytes) {
    const auto* others = static_cast<const double*>(bytes);
    for (std::size_t i = 0; i < mine.size(); ++i) mine[i] = std::max(mine[i], others[i]);
  });
  return mine;
}

std::string Team::first_text(std::string mine) {
  mine.resize(longest(mine.size()));
  if (mine.empty()) return mine;
  combine_bytes(mine.data(), mine.size(), [&](const void* bytes) {
    if (mine.front() == '\0') std::memcpy(mine.data(), bytes, mine.size());
  });
  return unpadded(mine);
}

Words Team::gather_text(std::string mine) {
  mine.resize(longest(mine.size() + 1));
  Words texts(rank() == 0 ? static_cast<std::size_t>(size()) : 0);
  std::string all(mine.size() * texts.size(), '\0');
  gather_bytes(mine.data(), all.data(), mine.size());
  for (std::size_t i = 0; i < texts.size(); ++i)
    texts[i] = unpadded(all.substr(i * mine.size(), mine.size()));
  return texts;
}

std::string Team::scatter_text(const Words& all) {
  std::size_t length = 0;
  for (const std::string& text : all) length = std::max(length, text.size());
  std::string mine(longest(length), '\0');
  if (mine.empty()) return mine;
  std::string padded;
  for (const std::string& text : all) padded += text + std::string(mine.size() - text.size(), '\0');
  scatter_bytes(padded.data(), mine.data(), mine.size());
  return unpadded(mine);
}

}  // namespace hopmark
