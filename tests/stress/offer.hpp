#pragma once

#include <cstdint>

#include <creel/executor.hpp>

#include "stress/dice.hpp"
#include "stress/ledger.hpp"

namespace creel::stress {

/// What a round's tasks do.
class Work {
 public:
  /// The task has been marked as run. Returns its result.
  virtual std::uint64_t perform(Entry& entry) = 0;

 protected:
  ~Work() = default;
};

/// What a callable throws that refuses to be moved into the pool.
struct MoveError {};

/// Gives the entry's task to the pool, by a random submit call, at a random level and as a callable of random
/// shape. Sets the entry's future if the call has one. False if a `try_` call said no; throws what it throws.
[[nodiscard]] bool offer(Executor& pool, std::size_t levels, Work& work, Entry& entry, Dice& dice);

}  // namespace creel::stress
