#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include <creel/detail/box.hpp>
#include <creel/detail/callable.hpp>
#include <creel/detail/task_cell.hpp>

namespace creel {

/// What a pool can run: anything that can be called with no argument, or with a std::stop_token.
template <class F>
concept Runnable = std::is_constructible_v<std::decay_t<F>, F> &&
                   (detail::TakesToken<std::decay_t<F>> || detail::CallableWith<std::decay_t<F>>);

/// Whether `execute` stores an F in the queue's own slot, and so allocates nothing.
template <class F>
inline constexpr bool fits_inline = sizeof(std::decay_t<F>) <= detail::TaskCell::capacity &&
                                    alignof(std::decay_t<F>) <= detail::TaskCell::alignment &&
                                    std::is_nothrow_move_constructible_v<std::decay_t<F>>;

namespace detail {

/// The base of a callable that follows from accepted work. `discard_oldest` passes it over.
struct FollowUp {};

template <class F>
inline constexpr TaskOps::Kind kind_of =
    std::is_base_of_v<FollowUp, F> ? TaskOps::Kind::follow_up : TaskOps::Kind::plain;

template <void (*Destroy)(TaskCell&) noexcept>
struct DestroyOnExit {
  TaskCell& cell;
  ~DestroyOnExit() { Destroy(cell); }
};

template <class F>
struct Inline {
  template <class From>
  static void construct(TaskCell& cell, From&& callable) {
    ::new (cell.storage) F(std::forward<From>(callable));
  }
  static void destroy(TaskCell& cell) noexcept { std::destroy_at(&cell.as<F>()); }
  static void run(TaskCell& cell) {
    const DestroyOnExit<destroy> guard{cell};
    static_cast<void>(call_task(cell.as<F>()));
  }
  static void relocate(TaskCell& from, TaskCell& to) noexcept {
    construct(to, std::move(from.as<F>()));
    to.ops = from.ops;
    destroy(from);
  }
  static constexpr bool bytewise =
      std::is_trivially_move_constructible_v<F> && std::is_trivially_destructible_v<F>;
  static constexpr TaskOps ops{kind_of<F>, run, destroy, bytewise ? nullptr : relocate, sizeof(F)};
};

template <class F>
struct Boxed {
  template <class From>
  static void construct(TaskCell& cell, From&& callable) {
    const auto free = [](const Box* box) { box->free(); };
    std::unique_ptr<const Box, decltype(free)> box(::new (cell.storage)
                                                       Box(Box::allocate(sizeof(F), alignof(F))));
    ::new (box->data()) F(std::forward<From>(callable));
    static_cast<void>(box.release());
  }
  static F& callable(TaskCell& cell) noexcept {
    return *std::launder(static_cast<F*>(cell.as<Box>().data()));
  }
  static void destroy(TaskCell& cell) noexcept {
    std::destroy_at(std::addressof(callable(cell)));
    cell.as<Box>().free();
  }
  static void run(TaskCell& cell) {
    const DestroyOnExit<destroy> guard{cell};
    static_cast<void>(call_task(callable(cell)));
  }
  static constexpr TaskOps ops{kind_of<F>, run, destroy, nullptr, sizeof(Box)};
};

}  // namespace detail

/// A move-only callable that runs at most once. Destroying one that came from `submit` and has not run
/// completes its future with CancelledError.
class Task {
 public:
  /// Empty.
  Task() noexcept { cell_.ops = nullptr; }
  Task(std::nullptr_t) noexcept : Task() {}

  /// Throws std::invalid_argument for a null pointer or an empty std::function.
  template <class F>
    requires(!std::is_same_v<std::decay_t<F>, Task> && Runnable<F>)
  Task(F&& callable) {  // NOLINT(bugprone-forwarding-reference-overload)
    using Stored =
        std::conditional_t<fits_inline<F>, detail::Inline<std::decay_t<F>>, detail::Boxed<std::decay_t<F>>>;
    detail::require_callable(callable);
    Stored::construct(cell_, std::forward<F>(callable));
    cell_.ops = &Stored::ops;
  }

  Task(Task&& other) noexcept : Task() { take(other); }
  Task& operator=(Task&& other) noexcept {
    // The old callable may own `other`.
    Task taken(std::move(other));
    const Task old(std::move(*this));
    take(taken);
    return *this;
  }
  Task& operator=(std::nullptr_t) noexcept {
    const Task old(std::move(*this));
    return *this;
  }
  ~Task() {
    if (cell_.ops != nullptr) cell_.ops->destroy(cell_);
  }

  /// False once it has been moved from or called.
  explicit operator bool() const noexcept { return cell_.ops != nullptr; }

  /// Runs the task here and leaves this empty. An exception goes to the task's future, or without one to the
  /// caller. No pool's stats change. Throws std::invalid_argument if this is empty.
  void operator()() {
    if (!*this) detail::throw_empty_task();
    Task own(std::move(*this));
    std::exchange(own.cell_.ops, nullptr)->run(own.cell_);
  }

  /// Takes over a cell's callable. For creel's own use, as is `cell`.
  [[nodiscard]] static Task adopt(detail::TaskCell& cell) noexcept {
    Task task;
    cell.move_to(task.cell_);
    return task;
  }
  [[nodiscard]] detail::TaskCell& cell() noexcept { return cell_; }

 private:
  void take(Task& other) noexcept {
    if (!other) return;
    other.cell_.move_to(cell_);
    other.cell_.ops = nullptr;
  }

  alignas(detail::TaskCell::alignment) detail::TaskCell cell_;
};

}  // namespace creel
