#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace hopmark {

// A line between the ranks of two launches that share a core, on which each wakes the other. It is
// a socket in Linux's abstract namespace, so nothing outlives the processes.
class Handover {
 public:
  // Called now and then by a rank that sleeps.
  using Idle = std::function<void()>;

  // These return once a process of the same user has made the other call with `name`.
  static Handover accept(const std::string& name, const Idle& idle);
  static Handover connect(const std::string& name, const Idle& idle);

  Handover(Handover&& other) noexcept : socket_(std::exchange(other.socket_, -1)) {}
  Handover& operator=(Handover&&) = delete;
  ~Handover();

  template <class T>
  void send(const T& message) const {
    static_assert(std::is_trivially_copyable_v<T>);
    send_bytes(&message, sizeof message);
  }
  // Sleeps until it comes. Nothing if the other rank has gone.
  template <class T>
  [[nodiscard]] std::optional<T> receive(const Idle& idle) const {
    T message{};
    return receive_bytes(&message, sizeof message, idle) ? std::optional(message) : std::nullopt;
  }

 private:
  explicit Handover(int socket) : socket_(socket) {}

  void send_bytes(const void* message, std::size_t bytes) const;
  bool receive_bytes(void* message, std::size_t bytes, const Idle& idle) const;
  void await_input(const Idle& idle) const;
  [[nodiscard]] bool leads_to_own_user() const;

  int socket_;
};

}  // namespace hopmark
