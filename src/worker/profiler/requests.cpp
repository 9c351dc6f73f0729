#include "profiler/requests.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>
#include <utility>

namespace hopmark::profiler {
namespace {

struct Persistent {
  Work work{.kind = Work::sending};
  std::size_t maker = 0;
};

// Any thread may start what another has made.
std::mutex persistent_lock;

// They take memory only while the application holds their requests. Never destroyed, since a
// program may call MPI from its own destructors.
std::unordered_map<Word, Persistent>& persistent_requests() {
  static auto* all = new std::unordered_map<Word, Persistent>();
  return *all;
}

[[gnu::noinline]] void remember(Word request, const Persistent& persistent) try {
  const std::lock_guard guard(persistent_lock);
  persistent_requests()[request] = persistent;
} catch (const std::bad_alloc&) {
  // Its starts are counted without their size.
}

// A call that serves several requests is counted as one for the largest of them.
class Largest {
 public:
  void consider(Shape shape, Totals* owner) {
    if (shape.size < shape_.size) return;
    shape_ = shape;
    owner_ = owner;
  }

  // The time of a poll stays its own. Without ranks, the call is not taken for one with messages.
  void count(const Call& call, std::int64_t bytes, bool is_poll) const {
    if (owner_ == nullptr) return call.count(shape_, bytes);
    const Shape shape{shape_.size, 0};
    call.totals_of(shape).add(shape, bytes, is_poll ? call.took : 0);
    if (!is_poll) owner_->ticks += call.took;
  }

 private:
  Shape shape_;
  Totals* owner_ = nullptr;
};

// A wait or a test. Its size is that of the largest message among its first requests. The call
// overwrites their handles, so they are looked up before it.
class Completion {
 public:
  enum Manner : std::uint8_t { waiting, polling };

  // Clearing the arrays would cost each call.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  Completion(Call& call, Manner manner, int count, const MPI_Request* requests)
      : call_(call),
        manner_(manner),
        count_(requests != nullptr ? std::clamp(count, 0, most_requests) : 0) {
    for (std::size_t index = 0; std::cmp_less(index, count_); ++index) {
      const Pending& pending = call.counters->place_of(word_of(requests[index]));
      found_[index] = pending.request == word_of(requests[index]) ? &pending : nullptr;
      has_receive_ = has_receive_ || (found_[index] != nullptr && pending.is_receive);
    }
  }

  // For a call that completes at most one. `completed` then gives its index, or a negative one.
  void run_for_one(const auto& completed) {
    if (has_receive_) call_.ask_for_status(statuses_.data());
    if (!call_.run()) return;
    const int index = completed();
    if (index < 0) return count(0, count_, nullptr);
    count(index, std::min(index + 1, count_), call_.last<MPI_Status>());
  }

  void run_for_all(int all) {
    if (has_receive_ && all <= most_requests)
      call_.ask_for_status(statuses_.data(), MPI_STATUSES_IGNORE);
    if (!call_.run()) return;
    const auto* statuses = call_.last<MPI_Status>();
    count(0, count_, statuses != MPI_STATUSES_IGNORE ? statuses : nullptr);
  }

  // Takes a receive's size from its buffer.
  void run_without_statuses() {
    if (call_.run()) count(0, count_, nullptr);
  }

 private:
  static constexpr int most_requests = 64;

  // `statuses` is null, or starts with that of the request `first`.
  void count(int first, int end, const MPI_Status* statuses) const {
    Largest largest;
    for (int index = first; index < end; ++index) {
      const Pending* pending = found_[static_cast<std::size_t>(index)];
      if (pending == nullptr) continue;
      Shape shape = pending->shape;
      if (pending->is_receive && statuses != nullptr)
        shape.size = library.bytes_received(statuses[index - first]);
      largest.consider(shape, pending->owner);
    }
    largest.count(call_, 0, manner_ == polling);
  }

  Call& call_;
  Manner manner_;
  int count_;
  bool has_receive_ = false;
  std::array<const Pending*, most_requests> found_;
  std::array<MPI_Status, most_requests> statuses_;
};

}  // namespace

// Every new request is noted, since its handle may be that of an earlier one.
void record(const Call& call, const Work& work) {
  Totals& totals = call.totals_of(work.shape);
  const bool is_persistent = call.form == Form::persistent;
  totals.add(work.shape, is_persistent ? 0 : work.bytes, call.took);
  if (!is_persistent) call.counters->add_traffic(work.world_peer, work.bytes);
  if (call.form == Form::blocking) return;
  const Word request = word_of(*call.last<MPI_Request>());
  call.counters->place_of(request) = {request, work.shape, work.kind == Work::receiving,
                                      work.kind == Work::other ? &totals : nullptr};
  if (is_persistent) remember(request, {work, call.number});
}

namespace readers {

void timed(Call& call) {
  if (call.run()) record(call, {});
}

void start(Call& call, const MPI_Request* request) { startall(call, 1, request); }

// Its bytes are those of the point-to-point messages that it sends.
void startall(Call& call, int count, const MPI_Request* requests) {
  if (!call.run()) return;
  Largest largest;
  std::int64_t sent = 0;
  const std::lock_guard guard(persistent_lock);
  for (int index = 0; index < count; ++index) {
    const Word request = word_of(requests[index]);
    const auto found = persistent_requests().find(request);
    const auto [work, maker] = found != persistent_requests().end() ? found->second : Persistent{};
    Totals* owner = nullptr;
    if (work.kind == Work::other) {
      owner = &call.counters->totals_of(starts_of(maker), work.shape);
      owner->add(work.shape, work.bytes, 0);
    }
    call.counters->place_of(request) = {request, work.shape, work.kind == Work::receiving, owner};
    call.counters->add_traffic(work.world_peer, work.bytes);
    if (work.kind == Work::sending) sent += work.bytes;
    largest.consider(work.shape, owner);
  }
  largest.count(call, sent, false);
}

void request_free(Call& call, const MPI_Request* request) {
  if (request != nullptr) {
    const std::lock_guard guard(persistent_lock);
    persistent_requests().erase(word_of(*request));
  }
  timed(call);
}

[[gnu::flatten]] void wait(Call& call, const MPI_Request* request) {
  Completion(call, Completion::waiting, 1, request).run_for_one([] { return 0; });
}

[[gnu::flatten]] void test(Call& call, const MPI_Request* request, const int* is_done) {
  Completion(call, Completion::polling, 1, request).run_for_one([=] {
    return *is_done != 0 ? 0 : -1;
  });
}

void waitany(Call& call, int count, const MPI_Request* requests, const int* index) {
  Completion(call, Completion::waiting, count, requests).run_for_one([=] { return *index; });
}

[[gnu::flatten]] void testany(Call& call, int count, const MPI_Request* requests,
                              const int* index) {
  Completion(call, Completion::polling, count, requests).run_for_one([=] { return *index; });
}

[[gnu::flatten]] void waitall(Call& call, int count, const MPI_Request* requests) {
  Completion(call, Completion::waiting, count, requests).run_for_all(count);
}

void testall(Call& call, int count, const MPI_Request* requests) {
  Completion(call, Completion::polling, count, requests).run_without_statuses();
}

void waitsome(Call& call, int count, const MPI_Request* requests) {
  Completion(call, Completion::waiting, count, requests).run_without_statuses();
}

}  // namespace readers
}  // namespace hopmark::profiler
