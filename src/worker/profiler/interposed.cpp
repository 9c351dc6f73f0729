// The functions that take the place of the library's, once `hopmark profile` has preloaded them.
// cmake/Profiler.cmake lists them from mpi.h, in mpi_calls.inc.
//
// Each call goes to the reader that is named after its operation: readers::bcast gets MPI_Bcast,
// MPI_Ibcast and MPI_Bcast_init, and their large-count forms. A reader runs the call and counts
// it. It takes the first so many of the call's arguments, in the types that mpi.h gives them.
#include <cstdio>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "profiler/collectives.hpp"
#include "profiler/messages.hpp"
#include "profiler/recording.hpp"
#include "profiler/requests.hpp"
#include "profiler/world.hpp"

namespace hopmark::profiler {

// readers::NAME finds one of these only where there is no reader of that name.
namespace without_reader {
#define HOPMARK_CALL(...)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HOPMARK_OPERATION(operation) [[maybe_unused]] constexpr auto operation = readers::timed;
#include <mpi_calls.inc>
#undef HOPMARK_CALL
#undef HOPMARK_OPERATION
}  // namespace without_reader

namespace readers {
using namespace without_reader;
}

namespace {

template <std::size_t... places>
int forward(void* function, [[maybe_unused]] const Word* arguments) {
  return reinterpret_cast<int (*)(decltype(Word{places})...)>(function)(arguments[places]...);
}

template <class Parameters, auto reader, std::size_t... places>
void read(Call& call) {
  reader(call, value_of<std::tuple_element_t<places, Parameters>>(call.arguments[places])...);
}

template <class... Taken>
constexpr std::size_t arguments_taken_by(void (* /*reader*/)(Call&, Taken...)) {
  return sizeof...(Taken);
}

// What is known of one function of the library.
struct Function {
  void (*read)(Call&);
  int (*forward)(void*, const Word*);
  std::uint8_t arity;
  Form form;
};

template <auto reader, class... Parameters, std::size_t... taken, std::size_t... all>
constexpr Function describe(Form form, int (* /*signature*/)(Parameters...),
                            std::index_sequence<taken...> /*taken*/,
                            std::index_sequence<all...> /*all*/) {
  if constexpr (sizeof...(taken) == 0) {
    return {reader, forward<all...>, sizeof...(all), form};
  } else {
    return {read<std::tuple<Parameters...>, reader, taken...>, forward<all...>, sizeof...(all),
            form};
  }
}

template <auto reader, class... Parameters>
constexpr Function describe(Form form, int (*signature)(Parameters...)) {
  static_assert(((std::is_scalar_v<Parameters> && !std::is_floating_point_v<Parameters>)&&...),
                "every argument must be passed as a Word is");
  return describe<reader>(form, signature, std::make_index_sequence<arguments_taken_by(reader)>(),
                          std::index_sequence_for<Parameters...>());
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#define HOPMARK_OPERATION(operation)
#define HOPMARK_CALL(number, name, operation, form, ...) \
  describe<readers::operation>(Form::form, static_cast<decltype(&::name)>(nullptr)),
constexpr std::array<Function, call_count> functions{
#include <mpi_calls.inc>
};
#undef HOPMARK_CALL
#pragma GCC diagnostic pop

// Each function is there under its PMPI name too, because Fortran's bindings call that one.
enum Prefix : std::uint8_t { mpi, pmpi };

// Those that the application would have called.
std::array<std::array<std::atomic<void*>, 2>, call_count> originals;

[[gnu::noinline]] void* find_original(std::size_t number, Prefix prefix, const void* caller) {
  std::array<char, 128> name{};
  std::snprintf(name.data(), name.size(), "%s%s", prefix == pmpi ? "P" : "", call_names[number]);
  void* found = next_symbol(name.data(), caller);
  if (found == nullptr) {
    std::fprintf(stderr,
                 "hopmark: %s is called, but no loaded library has it. Name the program's library "
                 "with --mpi.\n",
                 name.data());
    std::abort();
  }
  return originals[number][prefix] = found;
}

// A library's functions call each other, and only the application's call counts.
[[gnu::tls_model("initial-exec")]] thread_local bool is_within_call;

class WithinCall {
 public:
  WithinCall() : was_(std::exchange(is_within_call, true)) {}
  WithinCall(const WithinCall&) = delete;
  WithinCall& operator=(const WithinCall&) = delete;
  ~WithinCall() { is_within_call = was_; }

 private:
  bool was_;
};

[[gnu::noinline]] int intercept(std::size_t number, Prefix prefix, Word* arguments,
                                const void* caller) {
  const Function& function = functions[number];
  void* original = originals[number][prefix].load(std::memory_order_relaxed);
  if (original == nullptr) original = find_original(number, prefix, caller);
  const bool counts = is_recording.load(std::memory_order_relaxed) && !is_within_call;
  Counters* counters = counts ? Counters::of_this_thread() : nullptr;
  if (counters == nullptr && function.form != Form::lifetime)
    return function.forward(original, arguments);
  const WithinCall within;
  Call call{number, function.form, {arguments, function.arity}, function.forward, original,
            caller, counters};
  function.read(call);
  return call.code;
}

}  // namespace

// Each parameter is a whole Word here, where mpi.h may say int. So a program of another library,
// whose handles are pointers, gets them through unharmed. The symbol's name is given apart, since
// mpi.h has declared it.
// NOLINTBEGIN(bugprone-macro-parentheses, modernize-avoid-c-arrays)
#define HOPMARK_WRAPPER(symbol, number, prefix, parameters, ...)                   \
  [[gnu::visibility("default")]] int hopmark_##symbol parameters __asm__(#symbol); \
  int hopmark_##symbol parameters {                                                \
    Word arguments[]{__VA_ARGS__};                                                 \
    return intercept(number, prefix, arguments, __builtin_return_address(0));      \
  }
#define HOPMARK_CALL(number, name, operation, form, parameters, ...) \
  HOPMARK_WRAPPER(name, number, mpi, parameters, __VA_ARGS__)        \
  HOPMARK_WRAPPER(P##name, number, pmpi, parameters, __VA_ARGS__)
#include <mpi_calls.inc>
// NOLINTEND(bugprone-macro-parentheses, modernize-avoid-c-arrays)
#undef HOPMARK_CALL
#undef HOPMARK_OPERATION

}  // namespace hopmark::profiler
