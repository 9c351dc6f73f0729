// FAULT=other-clock gives rank 1 the clock of another node: 0.37 s ahead, and 50 ppm fast.

#include <dlfcn.h>

#include <cstdlib>
#include <ctime>
#include <string_view>

namespace {

bool is_set_to(const char* name, std::string_view value) {
  const char* text = std::getenv(name);
  return text != nullptr && text == value;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) {
  static const auto real =
      reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
  static const bool is_other = is_set_to("FAULT", "other-clock") &&
                               (is_set_to("PMI_RANK", "1") || is_set_to("PMIX_RANK", "1"));
  const int code = real(clock, time);
  if (clock != CLOCK_MONOTONIC) return code;
  constexpr long second = 1'000'000'000;
  long nanoseconds = time->tv_sec * second + time->tv_nsec;
  // Every clock does the arithmetic, since its few nanoseconds show in a small collective.
  nanoseconds += static_cast<long>(is_other) * (370'000'000 + nanoseconds / 20'000);
  *time = {nanoseconds / second, nanoseconds % second};
  return code;
}
