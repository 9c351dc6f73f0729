#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

namespace hopmark {

// Threads that start their shares of a batch together. The calling thread is the first of them.
// The others poll between batches, since waking them would take much of one.
class ThreadPool {  // NOLINT(clang-analyzer-optin.performance.Padding): polled words get a line
                    // each
 public:
  using Share = std::function<void(std::size_t thread, std::int64_t repetitions)>;

  // `cpus` has one for each thread, or is empty where they share cores.
  ThreadPool(std::size_t threads, std::vector<int> cpus, Share share,
             const std::function<void()>& on_start);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  void run(std::int64_t repetitions);

 private:
  void serve(std::size_t thread);
  void idle() const;

  std::vector<int> cpus_;
  std::vector<int> cpus_before_;
  Share share_;
  std::int64_t repetitions_ = 0;  // 0 ends the threads
  alignas(64) std::atomic<std::uint64_t> batch_ = 0;
  alignas(64) std::atomic<std::size_t> busy_;
  std::vector<std::jthread> others_;
};

}  // namespace hopmark
