#pragma once

#include "harness.hpp"

namespace hopmark::test {

// A command that runs `script` in one of the test beds; `bed` is its name and first arguments.
inline std::string in_bed(const std::string& bed, const std::string& script) {
  return "exec " + join_command({SOURCE_DIRECTORY "/tests/beds/"}) + bed + " " +
         join_command({script});
}

// A command that succeeds where a bed that needs `programs` can be made.
inline std::string bed_check(const std::string& programs) {
  return "type " + programs +
         " && unshare --net --mount --pid --fork --mount-proc ip link add one type veth peer name "
         "two";
}

}  // namespace hopmark::test
