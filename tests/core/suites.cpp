#include "suites.hpp"

namespace creel::test {

INSTANTIATE_TEST_SUITE_P(, EveryQueue, testing::ValuesIn(every_queue()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, RoomyQueue, testing::ValuesIn(roomy_queues()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(, LimitedQueue, testing::ValuesIn(limited_queues()),
                         testing::PrintToStringParamName());

}  // namespace creel::test
