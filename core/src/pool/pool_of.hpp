#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <creel/detail/pool.hpp>
#include <creel/options.hpp>
#include <creel/task.hpp>

#include "core/src/pool/callbacks.hpp"
#include "core/src/pool/crew.hpp"
#include "core/src/pool/door.hpp"
#include "core/src/pool/lifecycle.hpp"
#include "core/src/pool/policy.hpp"
#include "core/src/pool/shared.hpp"
#include "core/src/pool/store.hpp"
#include "core/src/pool/thread_setup.hpp"
#include "core/src/pool/worker.hpp"
#include "core/src/services/stopwatch.hpp"
#include "queues/src/sync/thread_slot.hpp"

namespace creel::detail {

/// The pool's parts, put together over one backend. Each knows only those that are declared before it.
template <queues::Backend Queue>
class PoolOf final : public Pool {
 public:
  /// The options are resolved.
  static std::shared_ptr<Pool> make(Options options, Executor& executor,
                                    std::shared_ptr<std::stop_source> stop) {
    ThreadSetup setup(options);
    const std::shared_ptr<PoolOf> pool(
        new PoolOf(std::move(options), std::move(setup), executor, std::move(stop)));
    pool->lifecycle_.open();
    return pool;
  }

  ~PoolOf() override {
    sync::note_acquire(static_cast<Pool*>(this));
    sync::Visit::await_none(&shared_);
  }

  [[gnu::flatten]] void execute(Task& task, std::size_t level) override {
    sync::run_hot([this, &task, level] {
      door_.check(level);
      if (door_.must_queue_up() || store_.push_inline(task.cell(), level, Waiver{}) != Admission::accept)
          [[unlikely]] {
        policy_.execute(task, level);
      }
    });
  }
  bool try_execute(Offer& offer, std::size_t level, sync::Deadline deadline) override {
    return door_.try_execute(offer, level, deadline);
  }
  bool follow(Task& task, std::size_t level) override {
    if (stopwatch() != nullptr) stopwatch()->restart(task);
    return door_.follow(task, level);
  }
  void decorate(Task& task) override {
    if (!lifecycle_.closed()) decorate_task(*this, shared_.options, task);
  }

  bool wait_idle(sync::Deadline deadline) override { return lifecycle_.wait_idle(deadline); }
  void resize(std::size_t core_size, std::size_t max_size) override {
    lifecycle_.resize(core_size, max_size);
  }
  void shutdown() override { lifecycle_.shutdown(); }
  std::vector<Task> shutdown_now() override { return lifecycle_.shutdown_now(); }
  bool await_termination(sync::Deadline deadline) override { return lifecycle_.await_termination(deadline); }
  void close() noexcept override { lifecycle_.close(); }
  bool closed() const noexcept override { return lifecycle_.closed(); }

  State state() const noexcept override { return shared_.ctl().state(); }

  Stats stats() const noexcept override {
    const Ctl ctl = shared_.ctl();
    Stats stats{ctl.state(), shared_.core_size.load(sync::relaxed), shared_.max_size.load(sync::relaxed),
                ctl.workers(), std::max(ctl.workers(), shared_.largest_pool_size.load(sync::relaxed))};
    shared_.ledger.fill(stats, store_);
    return stats;
  }

  Sizes sizes() const noexcept override {
    return {shared_.core_size.load(sync::relaxed), shared_.max_size.load(sync::relaxed)};
  }

  Options options() const override {
    Options options = shared_.options;
    const std::lock_guard lock(shared_.mutex);
    options.core_size = shared_.core_size.load(sync::relaxed);
    options.max_size = shared_.max_size.load(sync::relaxed);
    return options;
  }

  std::string_view name() const noexcept override { return shared_.options.name; }

  void report(const std::exception_ptr& error) noexcept override {
    report_error(shared_.options, !lifecycle_.closed(), error);
  }

 private:
  PoolOf(Options options, ThreadSetup setup, Executor& executor, std::shared_ptr<std::stop_source> stop)
      : Pool(options, std::move(stop)),
        shared_(*this, std::move(options), setup.cpus()),
        crew_(shared_, store_, std::move(setup),
              [this](std::size_t index) {
                return std::make_unique<Worker<Queue>>(shared_, store_, crew_, index);
              }),
        policy_(shared_, store_, door_, executor) {}

  Shared shared_;
  StoreOf<Queue> store_{shared_};
  Crew crew_;
  Door door_{shared_, store_, crew_};
  Policy policy_;
  Lifecycle lifecycle_{shared_, store_, crew_};
};

}  // namespace creel::detail
