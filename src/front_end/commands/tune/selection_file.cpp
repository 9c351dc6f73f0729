#include "commands/tune/selection_file.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <climits>
#include <fstream>
#include <functional>

#include "base/error.hpp"

namespace hopmark::tune {

namespace {

using Choices = std::vector<record::Rule>;
using Leaf = std::function<Json(const Algorithm&)>;

constexpr std::string_view between_groups = "comm_type=inter";

// MPICH resolves these once for each communicator, and reads some otherwise below other conditions.
bool is_about_communicator(const Json& node) {
  const std::string key = node.empty() ? "" : node.begin().key();
  return key.starts_with("comm_") || key.starts_with("is_node_consecutive");
}

// The last branch is for a communicator that is not split by node, and calls the algorithm.
// NOLINTNEXTLINE(misc-no-recursion)
const Json& flat_composition(const Json& node) {
  if (node.begin().key().starts_with("composition=")) return node;
  return flat_composition(node.contains("comm_type=intra") ? node["comm_type=intra"] : node.back());
}

Json only_if(const std::vector<Condition>& conditions, Json node, const Json& otherwise) {
  for (const Condition& condition : conditions) {
    node = {{condition.first, condition.takes_first ? node : otherwise},
            {condition.second, condition.takes_first ? otherwise : node}};
  }
  return node;
}

// Puts one collective's rules into the branches of its tree.
struct Edit {
  std::string name;
  const Collective& collective;
  Leaf leaf;
  const Algorithm* otherwise;
  bool is_needed = false;  // some branch would have chosen otherwise

  // NOLINTNEXTLINE(misc-no-recursion)
  Json applied_to(const Json& node, const Choices& rules) {
    if (!is_about_communicator(node)) return in_place_of(node, rules);
    Json edited = node;
    for (const auto& [key, branch] : node.items()) {
      if (key != between_groups) edited[key] = applied_to(branch, rules);
    }
    return edited;
  }

  Json chosen(const Algorithm& algorithm, const Json& own, const Json& rest) {
    is_needed = is_needed || leaf(algorithm) != own;
    return only_if(algorithm.conditions, leaf(algorithm), rest);
  }

  Json in_place_of(const Json& own, const Choices& rules) {
    if (otherwise == nullptr && rules.empty()) return own;
    const Json rest = otherwise != nullptr ? chosen(*otherwise, own, own) : own;
    const auto choice_of = [&](const record::Rule& rule) {
      const Algorithm* algorithm = collective.find(rule.value);
      return algorithm != nullptr ? chosen(*algorithm, own, rest) : own;
    };
    if (rules.empty()) return only_if(collective.conditions, rest, own);
    if (!rules.front().to) return only_if(collective.conditions, choice_of(rules.front()), own);

    const bool has_blocks = name.starts_with("allgather");
    const std::string key =
        has_blocks || name == "reduce_scatter" ? "total_msg_size" : "avg_msg_size";
    Json by_size = Json::object();
    const auto below = [&](std::int64_t size, const Json& branch) {
      const std::int64_t bytes = has_blocks ? size * rules.front().ranks.value() : size;
      if (bytes <= 0) return;
      by_size.emplace(fmt::format("{}<={}", key, std::min<std::int64_t>(bytes - 1, INT_MAX)),
                      Json(branch));
    };
    for (const record::Rule& rule : rules) {
      below(rule.from, rest);
      below(rule.to.value(), choice_of(rule));
    }
    by_size[key + "=any"] = rest;
    return only_if(collective.conditions, by_size, own);
  }
};

}  // namespace

std::string variable_of(Tree tree) {
  return fmt::format("MPIR_CVAR_{}COLL_SELECTION_TUNING_JSON_FILE",
                     tree == Tree::compositions ? "CH4_" : "");
}

SelectionFile::SelectionFile(Tree tree, Json built_in)
    : tree_(tree), built_in_(std::move(built_in)), root_(built_in_) {}

// The library holds each tree as one C string, and has no call that gives it.
std::optional<SelectionFile> SelectionFile::read(Tree tree, const std::string& library,
                                                 const std::string& own) {
  const char* mark =
      tree == Tree::compositions ? "\"composition=MPIDI_" : "\"algorithm=MPIR_Ibcast";
  std::ifstream binary(library, std::ios::binary);
  std::optional<SelectionFile> found;
  for (std::string text; !found && std::getline(binary, text, '\0');) {
    const std::size_t start = text.find("{\"collective=");
    if (start == std::string::npos || text.find(mark) == std::string::npos) continue;
    Json built_in = Json::parse(text.substr(start), nullptr, false);
    if (built_in.is_object()) found.emplace(tree, std::move(built_in));
  }
  if (!found || own.empty()) return found;
  found->root_ = Json::parse(std::ifstream(own), nullptr, false, true);
  if (!found->root_.is_object()) {
    throw UserError(fmt::format(
        "{} is no JSON that hopmark can read. Correct it, unset {}, or give that with --env to "
        "keep the file as it is.",
        own, variable_of(tree)));
  }
  return found;
}

bool SelectionFile::set(const std::string& collective, const std::vector<record::Rule>& rules,
                        const Algorithm* otherwise) {
  const std::string key = "collective=" + collective;
  if (!built_in_.contains(key)) return false;
  const auto leaf = [&](const Algorithm& algorithm) -> Json {
    if (tree_ == Tree::compositions) return flat_composition(built_in_[key]);
    Json parameters = Json::object();
    for (const std::string& parameter : algorithm.parameters)
      parameters[parameter] = Json::object();
    return {{fmt::format("algorithm=MPIR_{:c}{}_{}_{}", std::toupper(collective[0]),
                         collective.substr(1), algorithm.name == "nb" ? "allcomm" : "intra",
                         algorithm.name),
             parameters}};
  };
  Edit edit{collective, collectives_of(Dialect::hydra).at(collective), leaf, otherwise};
  const Json own = root_.value(key, built_in_[key]);
  const Json rest = edit.applied_to(own, {});

  std::map<int, Choices> by_ranks;
  for (const record::Rule& rule : rules) by_ranks[rule.ranks.value()].push_back(rule);
  Json edited = Json::object();
  for (const auto& [ranks, its] : by_ranks) {
    edited.emplace(fmt::format("comm_size<={}", ranks - 1), Json(rest));
    edited[fmt::format("comm_size<={}", ranks)] = edit.applied_to(own, its);
  }
  edited["comm_size=any"] = rest;
  if (edit.is_needed) root_[key] = edited;
  return edit.is_needed;
}

// MPICH maps the file, and reads on to a zero byte, which a file of whole pages lacks.
std::string SelectionFile::text() const {
  constexpr std::size_t page = 4096;
  const std::string text = dump(root_, 1) + "\n";
  return text.size() % page == 0 ? text + "\n" : text;
}

}  // namespace hopmark::tune
