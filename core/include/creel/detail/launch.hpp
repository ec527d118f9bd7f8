#pragma once

#include <cstdint>

#include <creel/detail/result.hpp>
#include <creel/sync/platform.hpp>

namespace creel::detail {

/// GCC's call of a coroutine goes on using a plain count in the frame after the first suspension.
#ifdef __clang__
inline constexpr bool call_outlasts_suspension = false;
#else
inline constexpr bool call_outlasts_suspension = true;
#endif

/// Keeps other threads from destroying a coroutine's frame until the call that started it has returned.
/// docs/architecture.md gives the argument under "Coroutines".
class Launch {
 public:
  /// On the caller's thread.
  explicit Launch(bool guarded) noexcept;

  /// For a coroutine that has ended. False if the frame may be destroyed now; otherwise `returned` gets it.
  [[nodiscard]] bool leave(void* frame) noexcept;
  /// The frame, if one was left and this is the first call.
  [[nodiscard]] void* returned() noexcept;

 private:
  std::uint64_t caller_;
  // Null -> the frame, by `leave`. Either -> `this`, by `returned`.
  sync::Atomic<void*> left_;
};

/// Destroys a frame that has ended, and makes its future ready.
void finish_coroutine(void* frame, FutureState& state) noexcept;

/// The state of a coroutine's future.
template <class T>
class Launched final : public Result<T>, private Continuation {
 public:
  Launch launch{call_outlasts_suspension};

 private:
  void call() override {}
  void discard() noexcept override {}
  void call_has_returned() noexcept override {
    if (void* frame = launch.returned()) {
      frame_ = frame;
      trigger();  // A parameter may own the next such future, and so on without limit.
    }
  }
  void fire() noexcept override { finish_coroutine(frame_, *this); }

  void* frame_ = nullptr;
};

}  // namespace creel::detail
