#include "ranks/team.hpp"

#include <algorithm>

namespace hopmark {

std::vector<std::string> Team::gather_text(std::string mine) {
  const std::vector<std::size_t> lengths = gather(mine.size());
  const std::size_t longest = *std::max_element(lengths.begin(), lengths.end());
  std::vector<std::string> texts(lengths.size());
  if (longest == 0) return texts;

  mine.resize(longest);
  std::string all(longest * lengths.size(), '\0');
  gather_bytes(mine.data(), all.data(), longest);
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = all.substr(i * longest, lengths[i]);
  return texts;
}

std::vector<double> Team::maxima(std::vector<double> mine) {
  std::vector<double> all(mine.size() * static_cast<std::size_t>(size()));
  gather_bytes(mine.data(), all.data(), mine.size() * sizeof(double));
  for (std::size_t i = 0; i < all.size(); ++i) {
    mine[i % mine.size()] = std::max(mine[i % mine.size()], all[i]);
  }
  return mine;
}

std::string Team::first_text(const std::string& mine) {
  for (std::string& text : gather_text(mine)) {
    if (!text.empty()) return std::move(text);
  }
  return "";
}

}  // namespace hopmark
