// Stands in for queues/src/sync/platform.cpp, and for what the pool needs of affinity/.

#include <creel/sync/platform.hpp>

#include <memory>
#include <new>
#include <system_error>

#include <creel/cpus.hpp>
#include <creel/detail/placer.hpp>

namespace creel::sync {

void at_thread_exit(ExitHook& hook) noexcept { hook.next = std::exchange(per_thread<ExitHook*>(), &hook); }

void run_exit_hooks() noexcept {
  for (auto*& first = per_thread<ExitHook*>(); first != nullptr;) std::exchange(first, first->next)->run();
}

Thread::Thread(void* (*body)(void*), void* argument, std::size_t /*stack_size*/) {
  if (per_thread<Shortage>().of_threads && model::choose(2) == 0)
    throw std::system_error(std::make_error_code(std::errc::resource_unavailable_try_again));
  struct Start {
    void* (*body)(void*);
    void* argument;
  };
  number_ = model::start_thread(
      [](void* pointer) {
        const std::unique_ptr<Start> start(static_cast<Start*>(pointer));
        start->body(start->argument);
        run_exit_hooks();
      },
      new Start{body, argument});
}

void* map_pages(std::size_t bytes, bool /*huge*/) {
  if (per_thread<Shortage>().of_pages && model::choose(2) == 0) throw std::bad_alloc();
  return model::allocate(bytes, padding);
}

void unmap_pages(void* pages, std::size_t /*bytes*/) noexcept {
  model::deallocate(pages, __builtin_return_address(0));
}

}  // namespace creel::sync

namespace creel {

std::size_t usable_cpus() { return 2; }

namespace detail {

void Seat::bind() const {}
Placer::Placer(const Placement& /*placement*/) {}
Seat Placer::take() noexcept { return {}; }

}  // namespace detail
}  // namespace creel
