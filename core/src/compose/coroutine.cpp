#include <creel/coroutine.hpp>

#include <coroutine>
#include <cstdint>
#include <utility>

#include <creel/detail/context.hpp>
#include <creel/detail/launch.hpp>

namespace creel::detail {
namespace {

// Unlike an address or a std::thread::id, no later thread has the same.
std::uint64_t own_thread_number() noexcept {
  struct Number {
    std::uint64_t value;
  };
  std::uint64_t& number = sync::per_thread<Number>().value;
  if (number == 0) number = Pool::fresh_id();
  return number;
}

}  // namespace

Launch::Launch(bool guarded) noexcept : caller_(own_thread_number()), left_(guarded ? nullptr : this) {}

// Each side releases its last use of the frame, and whichever comes second acquires the other's.
bool Launch::leave(void* frame) noexcept {
  void* none = nullptr;
  return caller_ != own_thread_number() && left_.compare_exchange(none, frame, sync::acq_rel);
}

void* Launch::returned() noexcept {
  if (left_.load(sync::relaxed) == this) return nullptr;
  void* const frame = left_.exchange(this, sync::acq_rel);
  return frame != this ? frame : nullptr;
}

void finish_coroutine(void* frame, FutureState& state) noexcept {
  std::coroutine_handle<>::from_address(frame).destroy();
  // The state may be gone before `resume` has returned.
  if (Context::own().state == &state) Context::own().state = nullptr;
  state.complete();
}

CoroutineBase::CoroutineBase(FutureState* state) noexcept : state_(state) {
  static_cast<void>(state->claim());
}

CoroutineBase::~CoroutineBase() {
  if (state_ != nullptr) state_->complete();
}

void CoroutineBase::end(std::coroutine_handle<> own, Launch& launch) noexcept {
  FutureState* const state = std::exchange(state_, nullptr);
  if (!launch.leave(own.address())) return finish_coroutine(own.address(), *state);
  if (Context::own().state == state) Context::own().state = nullptr;
}

}  // namespace creel::detail
