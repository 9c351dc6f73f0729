#include "profiler/requests.hpp"

#include <mutex>
#include <unordered_map>
#include <utility>

namespace hopmark::profiler {
namespace {

// Any thread may start what another has made.
std::mutex persistent_lock;

// Never destroyed, since a program may call MPI from its own destructors.
std::unordered_map<Word, Persistent>& persistent_requests() {
  static auto* all = new std::unordered_map<Word, Persistent>();
  return *all;
}

}  // namespace

void remember(Word request, const Persistent& persistent) try {
  const std::lock_guard guard(persistent_lock);
  persistent_requests()[request] = persistent;
} catch (const std::bad_alloc&) {
  // Its starts are counted without their size.
}

void forget(Word request) {
  const std::lock_guard guard(persistent_lock);
  persistent_requests().erase(request);
}

// Their bytes are those that they send.
void record_starts(const Made& made, const MPI_Request* requests, int count) {
  Shape largest;
  std::int64_t sent = 0;
  const std::lock_guard guard(persistent_lock);
  for (int index = 0; index < count; ++index) {
    const Word request = word_of(requests[index]);
    const auto found = persistent_requests().find(request);
    const Persistent persistent =
        found != persistent_requests().end() ? found->second : Persistent{{}, false, -1};
    made.counters.place_of(request) = {request, persistent.shape, persistent.is_receive};
    made.counters.add_world_traffic(persistent.world_peer, persistent.shape.size);
    if (!persistent.is_receive) sent += persistent.shape.size;
    if (persistent.shape.size >= largest.size) largest = persistent.shape;
  }
  made.count(largest, sent);
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing the arrays would cost each call
Completion::Completion(Counters& counters, const MPI_Request* requests, int count)
    : count_(requests != nullptr ? std::clamp(count, 0, most_requests) : 0) {
  for (std::size_t index = 0; std::cmp_less(index, count_); ++index) {
    const Pending& pending = counters.place_of(word_of(requests[index]));
    found_[index] = pending.request == word_of(requests[index]) ? &pending : nullptr;
    has_receive_ = has_receive_ || (found_[index] != nullptr && pending.is_receive);
  }
}

void Completion::ask_for_statuses(Arguments& arguments, std::size_t index,
                                  const MPI_Status* ignored, int count) {
  if (has_receive_ && count <= most_requests && arguments.as<MPI_Status*>(index) == ignored)
    arguments.words[index] = word_of(statuses_.data());
}

void Completion::record(const Made& made, const MPI_Status* status, int index) const {
  Shape largest;
  Totals* collective = nullptr;
  const bool has_one = status != nullptr && index >= 0;
  for (int each = has_one ? index : 0; each < (has_one ? std::min(index + 1, count_) : count_);
       ++each) {
    const Pending* pending = found_[static_cast<std::size_t>(each)];
    if (pending == nullptr) continue;
    Shape shape = pending->shape;
    if (pending->is_receive && status != nullptr)
      shape.size = library.bytes_received(status[has_one ? 0 : each]);
    if (shape.size < largest.size) continue;
    largest = shape;
    collective = pending->collective;
  }
  if (collective != nullptr) collective->ticks += made.ticks;
  Made{made.counters, made.arguments, made.call, collective != nullptr ? 0 : made.ticks}.count(
      largest, 0);
}

}  // namespace hopmark::profiler
