#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

// The axes that benchmarks can have. Catalog entries, kernels and analysis all name them by these
// handles, so a misspelt axis or value does not compile.
#include "base/text.hpp"

namespace hopmark {

struct AxisName {
  constexpr explicit AxisName(std::string_view text) : name(text) {}
  operator std::string() const { return std::string(name); }

  std::string_view name;
};

struct NumberAxis : AxisName {
  using AxisName::AxisName;
};

// One value of an axis, as in axis::layout("packed").
struct Choice {
  std::string_view axis;
  std::string_view value;
};

struct ChoiceAxis : AxisName {
  constexpr ChoiceAxis(std::string_view text, std::string_view all) : AxisName(text), values(all) {}

  consteval Choice operator()(std::string_view value) const { return {name, only(value).values}; }

  // For a benchmark that takes only some of the values. The first is its default.
  [[nodiscard]] consteval ChoiceAxis only(std::string_view some) const {
    for (std::string_view rest = some; !rest.empty();) {
      if (!offers(take_word(rest))) throw std::logic_error("the axis has no such value");
    }
    return {name, some};
  }

  [[nodiscard]] constexpr bool offers(std::string_view value) const {
    return is_among(value, values);
  }

  std::string_view values;  // separated by blanks

 private:
  static constexpr std::string_view take_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    return word;
  }
};

namespace axis {

inline constexpr NumberAxis size("size");
inline constexpr NumberAxis peer("peer");
inline constexpr NumberAxis pairs("pairs");
inline constexpr NumberAxis ranks("ranks");
inline constexpr NumberAxis threads("threads");
inline constexpr NumberAxis depth("depth");
inline constexpr NumberAxis count("count");
inline constexpr NumberAxis stride("stride");
inline constexpr NumberAxis cache("cache");
inline constexpr NumberAxis pending("pending");
inline constexpr NumberAxis partitions("partitions");
inline constexpr NumberAxis groups("groups");
inline constexpr NumberAxis partners("partners");
inline constexpr NumberAxis seed("seed");
inline constexpr NumberAxis digest("digest");

inline constexpr ChoiceAxis mode(
    "mode", "standard synchronous buffered ready nonblocking immediate persistent blocking");
inline constexpr ChoiceAxis layout("layout", "contiguous vector resized packed");
inline constexpr ChoiceAxis buffers("buffers", "hot cold echo single");
inline constexpr ChoiceAxis source("source", "named any");
inline constexpr ChoiceAxis direction("direction", "one both");
inline constexpr ChoiceAxis communicator("communicator", "shared each");
inline constexpr ChoiceAxis side("side", "send receive");
inline constexpr ChoiceAxis queue("queue", "posted unexpected");
inline constexpr ChoiceAxis datatype("datatype", "int float double char");
inline constexpr ChoiceAxis op("op",
                               "put get accumulate get_accumulate fetch_and_op compare_and_swap "
                               "fetch_add add swap compare_swap");
inline constexpr ChoiceAxis sync("sync", "flush flush_local lock lock_all pscw fence");
inline constexpr ChoiceAxis window("window", "allocate create dynamic");
inline constexpr ChoiceAxis barrier("barrier", "off on");
inline constexpr ChoiceAxis progress("progress", "probe none");
inline constexpr ChoiceAxis poll("poll", "lock sync");
inline constexpr ChoiceAxis completion("completion", "remote local");

inline constexpr ChoiceAxis place("place", "separate in_place");
inline constexpr ChoiceAxis counts("counts", "even skewed");
inline constexpr ChoiceAxis call("call",
                                 "allreduce bcast reduce gather scatter allgather alltoall");
inline constexpr ChoiceAxis pattern("pattern", "halo3d halo2d ring random");
inline constexpr ChoiceAxis method("method", "nonblocking sendrecv persistent neighbor put");

inline constexpr ChoiceAxis memory("memory", "host cuda managed pinned");
inline constexpr ChoiceAxis peer_memory("peer_memory", "host cuda managed pinned");
// Only the programs with OSU's names set these.
inline constexpr ChoiceAxis timing("timing", "osu");
inline constexpr ChoiceAxis turns("turns", "on");
// Only imported tables have this.
inline constexpr AxisName options("options");

}  // namespace axis
}  // namespace hopmark
