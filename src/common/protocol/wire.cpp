#include "protocol/wire.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>

namespace hopmark {
namespace {

constexpr std::string_view mark = "@hopmark ";

std::string checksum(std::string_view body) {
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  return fmt::format(" #{:08x}", crc.checksum());
}

}  // namespace

std::string WireWriter::frame(const Record& record) {
  const std::string body = fmt::format("{} {}", sequence_++, encode(record));
  const std::string line = fmt::format("{}{}{}\n", mark, body, checksum(body));
  const bool is_replaceable =
      std::holds_alternative<record::Visit>(record) || std::holds_alternative<record::Link>(record);
  return is_replaceable ? line : line + line;
}

bool WireReader::is_marked(std::string_view line) {
  return line.find(mark) != std::string_view::npos;
}

std::optional<std::string_view> WireReader::read(std::string_view line) {
  const auto end = line.rfind("} #");
  if (end == std::string_view::npos) return std::nullopt;
  // The line may start with the stump of a torn record, and a record may quote the mark.
  for (auto start = line.find(mark); start < end; start = line.find(mark, start + 1)) {
    const std::string_view body = line.substr(start, end + 1 - start).substr(mark.size());
    if (!line.substr(end + 1).starts_with(checksum(body))) continue;

    const auto blank = body.find(' ');
    const std::uint64_t sequence = std::stoull(std::string(body.substr(0, blank)));
    if (sequence < expected_) return std::nullopt;
    lost_ += sequence - expected_;
    expected_ = sequence + 1;
    return body.substr(blank + 1);
  }
  return std::nullopt;
}

}  // namespace hopmark
