#pragma once

namespace creel::bench {

/// Gives Google Benchmark the facts about this build and machine that go with the results.
void add_context();

}  // namespace creel::bench
