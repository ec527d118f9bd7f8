#include <creel/detail/placer.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <latch>
#include <map>
#include <system_error>

#include "helpers.hpp"

namespace creel::test {
namespace {

using detail::Placer;
using detail::Seat;

Placer placer_of(const Order& cpus) {
  std::vector<CpuList> offered;
  for (const std::size_t cpu : cpus) offered.push_back({cpu});
  return Placer(offered);
}

TEST(Placer, TakesPlacesInOrderAndWrapsRound) {
  Placer placer = placer_of({7, 2000, 3});
  EXPECT_EQ(placer.cpu_count(), 3U);
  std::vector<Seat> seats;
  for (const std::size_t cpu : {7U, 2000U, 3U, 7U, 2000U})
    EXPECT_EQ(seats.emplace_back(placer.take()).cpus(), CpuList{cpu});
}

TEST(Placer, APlaceThatIsGivenBackGoesToTheNext) {
  Placer placer = placer_of({0, 1, 2});
  const Seat first = placer.take();
  Seat second = placer.take();
  {
    const Seat moved = std::move(second);
    EXPECT_EQ(placer.take().cpus(), CpuList{2});
  }
  second = placer.take();
  EXPECT_EQ(second.cpus(), CpuList{1});
  second = Seat();
  EXPECT_EQ(placer.take().cpus(), CpuList{1});
}

TEST(Placer, CountsTheWorkersOfOtherPoolsEvenOnceTheirPlacerIsGone) {
  const Seat other = placer_of({1, 0}).take();
  Placer placer = placer_of({1, 2});
  EXPECT_EQ(placer.take().cpus(), CpuList{2});
  EXPECT_EQ(other.cpus(), CpuList{1});
}

TEST(Placer, RacingThreadsFillThePlacesEvenly) {
  Placer placer = placer_of(cpu_range(0, 50));
  std::vector<std::vector<Seat>> taken(4);
  std::latch start(4);
  std::vector<std::jthread> threads;
  threads.reserve(taken.size());
  for (auto& seats : taken) {
    threads.emplace_back([&] {
      start.arrive_and_wait();
      while (seats.size() < 1000) seats.push_back(placer.take());
    });
  }
  threads.clear();
  std::map<std::size_t, int> workers;
  for (const auto& seats : taken) {
    for (const Seat& seat : seats) ++workers[seat.cpus().at(0)];
  }
  EXPECT_THAT(workers, testing::Each(testing::Pair(testing::_, 80)));
}

TEST(Placer, NoPlacementGivesAWorkerTheCreatorsMask) {
  const CpuList creators = affinity_mask();
  Placer placer{Placement::none()};
  EXPECT_EQ(placer.cpu_count(), creators.size());
  with_mask({creators.back()}, [&] {
    Seat().bind();
    EXPECT_EQ(affinity_mask(), CpuList{creators.back()});
    placer.take().bind();
    EXPECT_EQ(affinity_mask(), creators);
  });
}

TEST(Placer, ABindThatTheKernelRefusesThrows) {
  EXPECT_THAT([] { placer_of({max_cpus - 1}).take().bind(); },
              testing::ThrowsMessage<std::system_error>(
                  testing::HasSubstr("placement cannot bind a worker to CPU 32767")));
}

TEST(Placer, ACpuOutsideTheCreatorsMaskIsRefused) {
  const std::size_t cpu = affinity_mask().front();
  with_mask({cpu}, [cpu] {
    EXPECT_THAT(refusal([cpu] { return Placer(Placement::cpus({cpu + 1})); }),
                testing::EndsWith("mask allows " + std::to_string(cpu)));
  });
}

TEST(Placer, AForkedChildKeepsClearOfItsParentsWorkers) {
  const Seat parents = placer_of({0, 1}).take();
  const pid_t child = fork();
  if (child == 0) _exit(placer_of({0, 1}).take().cpus() == CpuList{1} && usable_cpus() > 0 ? 0 : 1);
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

#ifdef CREEL_WITH_HWLOC
TEST(Placer, ThisMachinesPlacesStayInsideTheMask) {
  const CpuList mask{affinity_mask().back()};
  with_mask(mask, [&] {
    for (const Placement& placement : {Placement::compact(), Placement::spread()}) {
      EXPECT_EQ(places(placement), std::vector<CpuList>{mask});
    }
    EXPECT_EQ(affinity_mask(), mask);
  });
}
#else
TEST(Placer, APlacementThatNeedsHwlocSaysSo) {
  for (const Placement& placement : {Placement::compact(), Placement::spread(), Placement::numa_node(0)}) {
    EXPECT_THAT(refusal([&] { return Placer(placement); }), testing::HasSubstr("CREEL_WITH_HWLOC"));
  }
}
#endif

}  // namespace
}  // namespace creel::test
