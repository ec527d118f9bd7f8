#include "queues/src/sync/thread_slot.hpp"

#include <optional>
#include <utility>

#include "queues/src/sync/index_stack.hpp"
#include "queues/src/sync/stable_array.hpp"

namespace creel::sync {
namespace {

struct Registry {
  StableArray<ThreadSlot, 16> slots;
  IndexStack unused;
};

struct GiveBack : ExitHook {};

void give_back() noexcept {
  auto& registry = process_wide<Registry>();
  registry.unused.push(registry.slots, std::exchange(per_thread<ThreadSlot*>(), nullptr)->index);
}

}  // namespace

ThreadSlot& ThreadSlot::take() {
  auto& registry = process_wide<Registry>();
  const std::optional<std::uint32_t> unused = registry.unused.pop(registry.slots);
  const std::uint32_t index = unused ? *unused : registry.slots.append();
  ThreadSlot& slot = registry.slots[index];
  slot.index = index;
  per_thread<ThreadSlot*>() = &slot;
  per_thread<GiveBack>().run = give_back;
  at_thread_exit(per_thread<GiveBack>());
  return slot;
}

void Visit::await_none(const void* object) noexcept {
  const auto& slots = process_wide<Registry>().slots;
  for (std::uint32_t i = 0, count = slots.size(); i < count; ++i) {
    while (slots[i].visiting.load(acquire) == object) yield();
  }
}

}  // namespace creel::sync
