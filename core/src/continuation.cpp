#include <utility>

#include <creel/detail/context.hpp>
#include <creel/detail/future_state.hpp>

namespace creel::detail {
namespace {

/// Deeper nesting takes more stack, and makes it rarer that a continuation fires after its trigger returned.
constexpr int deepest = 16;

/// The continuations that a thread is inside, and those that it has put off, oldest first.
struct Backlog {
  int depth = 0;
  Continuation* first = nullptr;
  Continuation* last = nullptr;
};

}  // namespace

void Continuation::trigger() noexcept {
  auto& backlog = sync::per_thread<Backlog>();
  if (backlog.depth == deepest) {
    (backlog.first != nullptr ? backlog.last->next_ : backlog.first) = this;
    backlog.last = this;
    return;
  }
  const Scoped depth(backlog.depth, backlog.depth + 1);
  // A continuation is no part of the task that happens to trigger it.
  const Scoped state(Context::own().state, nullptr);
  fire();
  catch_up();
}

void Continuation::catch_up() noexcept {
  auto& backlog = sync::per_thread<Backlog>();
  while (backlog.first != nullptr) {
    const Scoped state(Context::own().state, nullptr);
    std::exchange(backlog.first, backlog.first->next_)->fire();
  }
}

}  // namespace creel::detail
