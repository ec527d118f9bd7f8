// Placement on machines that hwloc makes up, which also tests how its topologies are read.

#include <hwloc.h>

#include <algorithm>

#include "affinity/src/hwloc_topology.hpp"
#include "helpers.hpp"

namespace creel::test {
namespace {

class SyntheticMachine : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(hwloc_topology_init(&handle_), 0); }
  void TearDown() override { hwloc_topology_destroy(handle_); }

  void load(const char* description) {
    ASSERT_EQ(hwloc_topology_set_synthetic(handle_, description), 0);
    ASSERT_EQ(hwloc_topology_load(handle_), 0);
  }

  void add_kind(const char* cpus, int efficiency) {
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    EXPECT_EQ(hwloc_bitmap_list_sscanf(set, cpus), 0);
    EXPECT_EQ(hwloc_cpukinds_register(handle_, set, efficiency, 0, nullptr, 0), 0);
    hwloc_bitmap_free(set);
  }

  Topology topology() { return detail::describe(handle_); }

  // The first CPUs that a placement takes on the whole machine, after a check that it takes each one once.
  Order first(std::size_t count, const Placement& placement) {
    const CpuList all =
        cpu_range(0, static_cast<std::size_t>(hwloc_get_nbobjs_by_type(handle_, HWLOC_OBJ_PU)));
    Order order = order_of(placement, all, topology());
    EXPECT_TRUE(std::ranges::is_permutation(order, all));
    order.resize(count);
    return order;
  }

 private:
  hwloc_topology_t handle_ = nullptr;
};

TEST_F(SyntheticMachine, TwoSocketsWithSmtUseTheKernelsNumbers) {
  load("package:2 [numa] l3:2(size=1048576) core:2 pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)");
  EXPECT_EQ(first(6, Placement::compact()), (Order{0, 8, 1, 9, 2, 10}));
  EXPECT_EQ(first(10, Placement::spread()), (Order{0, 4, 2, 6, 1, 5, 3, 7, 8, 12}));
  EXPECT_EQ(places(Placement::numa_node(1), cpu_range(0, 14), topology()).at(0),
            (CpuList{4, 5, 6, 7, 12, 13}));
  const Topology::Cache cache = topology().caches.at(0);
  EXPECT_EQ(cache.level, 3U);
  EXPECT_EQ(cache.bytes, 1048576U);
  EXPECT_EQ(cache.cpus, (CpuList{0, 1, 8, 9}));
}

TEST_F(SyntheticMachine, AHybridChipStartsWithItsFastestKind) {
  load("package:1 core:6 pu:1");
  add_kind("0-2", 0);
  add_kind("5", 2);
  add_kind("3-4", 1);
  EXPECT_EQ(first(6, Placement::spread()), (Order{5, 3, 4, 0, 1, 2}));
}

TEST_F(SyntheticMachine, KindsWithoutARankAreIgnored) {
  load("package:1 core:4 pu:1");
  add_kind("0-1", -1);
  add_kind("2-3", -1);
  EXPECT_EQ(first(4, Placement::spread()), (Order{0, 1, 2, 3}));
}

TEST_F(SyntheticMachine, AnArmServerWith128Cores) {
  load("package:2 group:2 [numa] l2:16 core:2 pu:1");
  EXPECT_EQ(first(128, Placement::compact()), cpu_range(0, 128));
  EXPECT_EQ(first(6, Placement::spread()), (Order{0, 64, 32, 96, 2, 66}));
  EXPECT_EQ(first(65, Placement::spread()).back(), 1U);  // The first worker to share an L2.
}

TEST_F(SyntheticMachine, NoCoreObjects) {
  load("package:2 pu:3");
  ASSERT_TRUE(topology().cores.empty());
  EXPECT_EQ(first(6, Placement::compact()), cpu_range(0, 6));
  EXPECT_EQ(first(6, Placement::spread()), (Order{0, 3, 1, 4, 2, 5}));
}

TEST_F(SyntheticMachine, MoreThan1024Cpus) {
  load("package:4 [numa] core:192 pu:2");
  EXPECT_EQ(first(5, Placement::spread()), (Order{0, 384, 768, 1152, 2}));
  EXPECT_THAT(first(768, Placement::spread()), testing::IsSupersetOf({0U, 1024U, 1534U}));
  EXPECT_EQ(places(Placement::numa_node(3), cpu_range(0, 1536), topology()).at(0), cpu_range(1152, 1536));
}

}  // namespace
}  // namespace creel::test
