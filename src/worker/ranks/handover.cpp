#include "ranks/handover.hpp"

#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <thread>

namespace hopmark {
namespace {

constexpr int nap_ms = 50;

int new_socket() { return socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0); }

// `call` is bind or connect.
bool call_with_name(const auto& call, int socket, const std::string& name) {
  sockaddr_un address{AF_UNIX, {}};
  const std::size_t length = name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
  return call(socket, reinterpret_cast<const sockaddr*>(&address),
              static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length)) == 0;
}

void nap(const Handover::Idle& idle) {
  idle();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace

// Where the ranks cannot meet, these wait on. It is the front end that gives up.
Handover Handover::accept(const std::string& name, const Idle& idle) {
  const Handover door(new_socket());
  while (!call_with_name(bind, door.socket_, name) || listen(door.socket_, 1) != 0) nap(idle);
  while (true) {
    door.await_input(idle);
    Handover line(accept4(door.socket_, nullptr, nullptr, SOCK_CLOEXEC));
    if (line.leads_to_own_user()) return line;
  }
}

Handover Handover::connect(const std::string& name, const Idle& idle) {
  for (;; nap(idle)) {
    Handover line(new_socket());
    if (call_with_name(::connect, line.socket_, name) && line.leads_to_own_user()) return line;
  }
}

Handover::~Handover() {
  if (socket_ >= 0) close(socket_);
}

// An abstract socket has no permissions.
bool Handover::leads_to_own_user() const {
  ucred peer{};
  socklen_t length = sizeof peer;
  return getsockopt(socket_, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 && peer.uid == geteuid();
}

void Handover::send_bytes(const void* message, std::size_t bytes) const {
  ::send(socket_, message, bytes, MSG_NOSIGNAL);
}

void Handover::await_input(const Idle& idle) const {
  for (pollfd watched{socket_, POLLIN, 0}; poll(&watched, 1, nap_ms) <= 0;) idle();
}

bool Handover::receive_bytes(void* message, std::size_t bytes, const Idle& idle) const {
  // Under this policy, waking up does not take the core from the rank that is about to sleep.
  const sched_param no_priority{};
  const bool is_usual = sched_getscheduler(0) == SCHED_OTHER;
  if (is_usual) sched_setscheduler(0, SCHED_BATCH, &no_priority);
  await_input(idle);
  if (is_usual) sched_setscheduler(0, SCHED_OTHER, &no_priority);
  return recv(socket_, message, bytes, 0) == static_cast<ssize_t>(bytes);
}

}  // namespace hopmark
