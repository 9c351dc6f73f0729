#include "ranks/thread_pool.hpp"

#include "base/machine.hpp"

namespace hopmark {

ThreadPool::ThreadPool(std::size_t threads, std::vector<int> cpus, Share share,
                       const std::function<void()>& on_start)
    : cpus_(std::move(cpus)),
      cpus_before_(allowed_cpus()),
      share_(std::move(share)),
      busy_(threads - 1) {
  for (std::size_t thread = 1; thread < threads; ++thread) {
    others_.emplace_back([this, thread, on_start] {
      on_start();
      serve(thread);
    });
  }
  if (!cpus_.empty()) confine_to({cpus_.front()});
  while (busy_ > 0) std::this_thread::yield();
}

ThreadPool::~ThreadPool() {
  repetitions_ = 0;
  ++batch_;
  confine_to(cpus_before_);
}

void ThreadPool::run(std::int64_t repetitions) {
  repetitions_ = repetitions;
  busy_ = others_.size();
  ++batch_;
  share_(0, repetitions);
  while (busy_ > 0) idle();
}

void ThreadPool::serve(std::size_t thread) {
  if (!cpus_.empty()) confine_to({cpus_[thread]});
  for (std::uint64_t done = 0;; ++done) {
    --busy_;
    while (batch_ == done) idle();
    if (repetitions_ == 0) return;
    share_(thread, repetitions_);
  }
}

void ThreadPool::idle() const {
  if (cpus_.empty()) std::this_thread::yield();
}

}  // namespace hopmark
