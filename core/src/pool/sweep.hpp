#pragma once

#include <cstddef>

#include "core/src/pool/ledger.hpp"
#include "core/src/pool/shared.hpp"
#include "core/src/pool/store.hpp"

namespace creel::detail {

/// Takes up to `most` husks out of the queue, for workers that are deep in a recursion of `get`s and do not
/// come back to pop them. False, with nothing done, if another thread is sifting or there is no memory.
[[nodiscard]] bool sweep_husks(Shared& shared, Store& store, Ledger::Tally& tally, std::size_t most) noexcept;

}  // namespace creel::detail
