#include "launch/host_check.hpp"

#include <fmt/format.h>
#include <cctype>
#include "base/error.hpp"

namespace hopmark {
namespace {

// "me@Node7.example.org" and "node7" are one host.
std::string bare_name(const std::string& host) {
  const std::string name = lower_case(host.substr(host.find('@') + 1));
  const bool is_address = name.find_first_not_of("0123456789.") == std::string::npos;
  return is_address ? name : name.substr(0, name.find('.'));
}

// The letters of "node007", and its numbers without their zeros.
std::pair<std::string, std::string> letters_and_numbers(const std::string& name) {
  std::string letters;
  std::string numbers;
  for (const char c : name) {
    if (!is_digit(c)) {
      letters += c;
      numbers += ' ';
    } else if (c != '0' || !(numbers.empty() || numbers.back() == ' ')) {
      numbers += c;
    }
  }
  return {letters, numbers};
}

}  // namespace

HostCheck::HostCheck(const std::vector<HostShare>& shares) : shares_(shares) {
  for (const HostShare& share : shares) asked_.insert(bare_name(share.host));
}

// A host may be asked for by an address or an alias. So its own name tells against it only if that
// was asked for too, or differs just in its number.
bool HostCheck::names_another(const std::string& reported, const std::string& asked) const {
  const auto [own_letters, own_numbers] = letters_and_numbers(bare_name(reported));
  const auto [letters, numbers] = letters_and_numbers(bare_name(asked));
  return bare_name(reported) != bare_name(asked) &&
         (asked_.contains(bare_name(reported)) ||
          (own_letters == letters && own_numbers != numbers));
}

void HostCheck::take(const record::Rank& rank) {
  if (share_ == shares_.size()) return;
  const HostShare& share = shares_[share_];
  const auto [entry, is_new] = share_by_host_.try_emplace(rank.host, share_);
  if (names_another(rank.host, share.host) || entry->second != share_ || is_new != (taken_ == 0)) {
    throw UserError(fmt::format(
        "rank {} was to run on {}, but the launcher put it on {}. Name each host once, and only "
        "hosts of your allocation. Or place the ranks yourself with --launcher.",
        rank.rank, share.host, rank.host));
  }
  if (++taken_ < share.ranks) return;
  taken_ = 0;
  ++share_;
}

}  // namespace hopmark
