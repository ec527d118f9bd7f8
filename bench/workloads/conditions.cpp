// Any workload, on a machine that is short of CPUs.

#include <deque>
#include <span>
#include <utility>

#include "bench/harness/child.hpp"
#include "bench/harness/cpus.hpp"
#include "bench/harness/cycle_clock.hpp"
#include "bench/workloads/workloads.hpp"

namespace creel::bench {

Workload on_one_cpu(Workload workload) {
  return [workload = std::move(workload)](Meter& meter, const PoolKind& kind) {
    const auto cpus = allowed_cpus();
    confine_to(std::span(cpus).last(1));
    workload(meter, kind);
  };
}

Workload on_busy_cpus(Workload workload) {
  return [workload = std::move(workload)](Meter& meter, const PoolKind& kind) {
    std::deque<Child> hogs;
    for (const std::size_t cpu : allowed_cpus()) {
      Child& hog = hogs.emplace_back([cpu](int socket) {
        confine_to({&cpu, 1});
        send_line(socket, "spinning");
        for (;;) ticks();
      });
      static_cast<void>(hog.read_line());
    }
    workload(meter, kind);
  };
}

}  // namespace creel::bench
