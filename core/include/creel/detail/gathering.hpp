#pragma once

#include <cstddef>
#include <vector>

#include <creel/detail/future_state.hpp>
#include <creel/sync/platform.hpp>

namespace creel::detail {

/// Decides one state, its result, from several inputs. It frees them and itself when the last hold has gone.
class Gathering final : private Continuation {
 public:
  /// Which inputs must succeed.
  enum class Needs : bool { all, any };

  /// The caller has the first hold. Throws std::bad_alloc.
  Gathering(Needs needs, std::size_t inputs);

  /// Takes over an input's consumer.
  void add(FutureState& input) noexcept { inputs_.emplace_back(*this, input); }
  /// Takes over the result's producer, and runs it if enough inputs succeed. Its `discard` calls `close`.
  void start(FutureState& result) noexcept;
  /// Cancels the inputs that are left, unless the result is the first error of `all`.
  void close() noexcept;
  void release() noexcept;

  [[nodiscard]] std::size_t size() const noexcept { return inputs_.size(); }
  [[nodiscard]] FutureState& input(std::size_t index) const noexcept { return *inputs_[index].state; }
  /// For the running result of `any`.
  [[nodiscard]] FutureState& winner() const noexcept { return *decider_; }

 private:
  struct Input final : Continuation {
    Input(Gathering& owner, FutureState& own) noexcept : gathering(&owner), state(&own) {}
    void fire() noexcept override { gathering->arrive(*state); }

    Gathering* gathering;
    FutureState* state;
  };

  ~Gathering();
  void arrive(FutureState& input) noexcept;
  void decide(FutureState* decider) noexcept;
  void fire() noexcept override;

  std::vector<Input> inputs_;
  FutureState* result_ = nullptr;
  FutureState* decider_ = nullptr;  // Written by whoever claims the result.
  sync::Atomic<std::size_t> awaited_;
  sync::Atomic<int> holds_{1};  // From `start`, also one until the last arrival and one until `close`.
  sync::Atomic<bool> decided_;
  Needs needs_;
};

}  // namespace creel::detail
