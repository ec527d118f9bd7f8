#include "helpers.hpp"

namespace creel::test {
namespace {

// Two sockets of two cores, with siblings numbered as Linux does on x86: 0 and 4 share a core.
Topology two_sockets() {
  return {.packages = {{0, 1, 4, 5}, {2, 3, 6, 7}},
          .numa_nodes = {{0, {0, 1, 4, 5}}, {2, {2, 3, 6, 7}}, {3, {}}},
          .cores = {{0, 4}, {1, 5}, {2, 6}, {3, 7}}};
}

TEST(Places, CompactFillsACoreAndThenItsSocket) {
  EXPECT_EQ(order_of(Placement::compact(), cpu_range(0, 8), two_sockets()), (Order{0, 4, 1, 5, 2, 6, 3, 7}));
}

TEST(Places, SpreadAlternatesSocketsAndTakesSiblingsLast) {
  EXPECT_EQ(order_of(Placement::spread(), cpu_range(0, 8), two_sockets()), (Order{0, 2, 1, 3, 4, 6, 5, 7}));
}

TEST(Places, InASparseMaskASiblingStandsInForItsCore) {
  const CpuList mask{0, 4, 5, 7};
  EXPECT_EQ(order_of(Placement::spread(), mask, two_sockets()), (Order{0, 7, 5, 4}));
  EXPECT_EQ(order_of(Placement::compact(), mask, two_sockets()), (Order{0, 4, 5, 7}));
}

TEST(Places, OnAHybridChipSpreadTakesFastCoresThenSlowOnesThenSiblings) {
  const Topology chip{.packages = {cpu_range(0, 8)},
                      .caches = {{2, 0, {0, 1}}, {2, 0, {2, 3}}, {2, 0, {4, 5}}, {2, 0, {6, 7}}},
                      .cores = {{0}, {1}, {2}, {3}, {4, 5}, {6, 7}},
                      .kinds = {{4, 5, 6, 7}, {0, 1, 2, 3}}};
  EXPECT_EQ(order_of(Placement::spread(), cpu_range(0, 8), chip), (Order{4, 6, 0, 2, 1, 3, 5, 7}));
}

TEST(Places, CpusThatTheTopologyLacksAreStillUsed) {
  EXPECT_EQ(order_of(Placement::spread(), {0, 4, 9}, two_sockets()), (Order{0, 9, 4}));
  EXPECT_EQ(order_of(Placement::compact(), {3, 5}, Topology{}), (Order{3, 5}));
}

TEST(Places, TheOtherPlacementsShareOnePlaceInsideTheMask) {
  using Places = std::vector<CpuList>;
  const CpuList mask{0, 2, 3, 7};
  EXPECT_EQ(places(Placement::none(), mask, two_sockets()), Places{mask});
  EXPECT_EQ(places(Placement::numa_node(2), mask, two_sockets()), (Places{{2, 3, 7}}));
  EXPECT_EQ(places(Placement::cpus({7, 0, 7}), mask, two_sockets()), (Places{{0, 7}}));
}

TEST(Places, ARefusalSaysWhatIsAllowed) {
  const auto refused = [](const Placement& placement) {
    return refusal([&] { return places(placement, {2, 3, 6}, two_sockets()); });
  };
  EXPECT_EQ(refused(Placement::cpus({2, 0, 99})),
            "creel: placement names CPU 0,99; this thread's mask allows 2-3,6");
  EXPECT_EQ(refused(Placement::cpus({})), "creel: placement names no CPU; this thread's mask allows 2-3,6");
  for (const std::size_t node : {0U, 1U, 3U}) {  // Outside the mask, absent, and without CPUs.
    EXPECT_EQ(refused(Placement::numa_node(node)), "creel: placement names NUMA node " +
                                                       std::to_string(node) +
                                                       "; the nodes with a CPU in this thread's mask are 2");
  }
}

TEST(ParsePlacement, ReadsEachKind) {
  EXPECT_EQ(parse_placement("none"), Placement::none());
  EXPECT_EQ(parse_placement("compact"), Placement::compact());
  EXPECT_EQ(parse_placement("spread"), Placement::spread());
  EXPECT_EQ(parse_placement("numa_node:1"), Placement::numa_node(1));
  EXPECT_EQ(parse_placement("numa_node(1)"), Placement::numa_node(1));
  EXPECT_EQ(parse_placement("cpus:0-2,8"), Placement::cpus({0, 1, 2, 8}));
  EXPECT_EQ(parse_placement("cpus(5)"), Placement::cpus({5}));
}

TEST(ParsePlacement, QuotesWhatItRefuses) {
  for (const std::string text : {"", "scatter", "numa_node", "numa_node:-1", "cpus(", "cpus()", "cpus:1,",
                                 "cpus:3-1", "cpus:1-2-3", "cpus:0-99999999999", "cpus:0-32767,0"}) {
    EXPECT_THAT(refusal([&] { return parse_placement(text); }),
                testing::HasSubstr("placement is '" + text + "'"));
  }
}

}  // namespace
}  // namespace creel::test
