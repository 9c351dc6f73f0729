#include "buffers/halo.hpp"

#include <cstring>
#include "base/error.hpp"
#include "base/units.hpp"
#include "catalog/exchange_file.hpp"

namespace hopmark {
namespace {

// The last byte keeps zeros before it from being taken for padding.
std::string packed(const std::vector<Transfer>& transfers) {
  return std::string(reinterpret_cast<const char*>(transfers.data()),
                     transfers.size() * sizeof(Transfer)) +
         ".";
}

std::vector<Transfer> unpacked(const std::string& text) {
  std::vector<Transfer> transfers(text.size() / sizeof(Transfer));
  if (!transfers.empty()) std::memcpy(transfers.data(), text.data(), text.size() - 1);
  return transfers;
}

}  // namespace

Faces::Faces(std::vector<Transfer> transfers, std::uint8_t guard)
    : transfers_(std::move(transfers)), guard_(guard) {
  constexpr std::int64_t page_bytes = 4096;
  for (const Transfer& transfer : transfers_) {
    const std::int64_t alignment = transfer.bytes < page_bytes ? guard_bytes : page_bytes;
    offsets_.push_back(round_up(offsets_.back() + transfer.bytes + guard_bytes, alignment));
  }
}

void Faces::place_at(Memory& memory, std::uint8_t* data) {
  memory_ = &memory;
  data_ = data;
}

Message Faces::message(std::size_t index) const {
  return {memory_, data(index), transfers_[index].bytes, offsets_[index + 1] - offsets_[index],
          guard_};
}

void Faces::write_payloads(Pattern pattern, int sender) const {
  for (std::size_t index = 0; index < size(); ++index)
    message(index).write(pattern.derive(sender).derive(transfers_[index].step));
}

void Faces::poison(Pattern pattern) const {
  for (std::size_t index = 0; index < size(); ++index)
    message(index).write(arriving(pattern, index).poison());
}

void Faces::poison_ends(Pattern pattern) const {
  for (std::size_t index = 0; index < size(); ++index)
    message(index).poison_ends(arriving(pattern, index));
}

// A rank's part in an exchange counts as one transfer.
Check Faces::check(Pattern pattern) const {
  for (std::size_t index = 0; index < size(); ++index) {
    if (Check wrong = message(index).check(arriving(pattern, index))) {
      wrong->sender = transfers_[index].peer;
      return wrong;
    }
  }
  return std::nullopt;
}

std::variant<Neighbours, std::string> find_neighbours(const Case& which, Team& team) {
  if (!which.has(axis::digest)) return neighbours_of(which, team.rank());
  Words outs;
  Words ins;
  std::string trouble;
  if (team.rank() == 0) {
    try {
      const ExchangeFile file(which.choice(axis::pattern), team.size());
      if (file.digest() != which.number(axis::digest))
        trouble = "the pattern file has changed since the run began";
      for (const Neighbours& each : file.neighbours(team.size())) {
        outs.push_back(packed(each.out));
        ins.push_back(packed(each.in));
      }
    } catch (const UserError& error) {
      trouble = std::string("on the host of rank 0: ") + error.what();
    }
  }
  trouble = team.first_text(trouble);
  if (!trouble.empty()) return trouble;
  return Neighbours{unpacked(team.scatter_text(outs)), unpacked(team.scatter_text(ins))};
}

}  // namespace hopmark
