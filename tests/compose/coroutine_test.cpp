#include <creel/coroutine.hpp>

#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include <creel/creel.hpp>

#include "compose/fixture.hpp"

namespace creel::test {
namespace {

Future<int> plus_one(Future<int> input) { co_return co_await input + 1; }

Future<bool> visit(Executor& pool) {
  co_await resume_on(pool);
  co_return on(pool);
}

// Whether it is in `pool` after it has awaited `input` there.
Future<bool> await_in(Executor& pool, Future<void> input) {
  co_await resume_on(pool);
  co_await input;
  co_return on(pool);
}

TEST(Coroutine, StartsAtOnceAndWithoutAPoolGoesOnWhereCompleted) {
  Promise<void> promise;
  std::vector<std::thread::id> threads;
  const auto body = [&]() -> Future<void> {
    threads.push_back(std::this_thread::get_id());
    co_await promise.future();
    threads.push_back(std::this_thread::get_id());
  };
  const Future<void> done = body();
  std::thread setter([&] { promise.set_value(); });
  const std::vector expected{std::this_thread::get_id(), setter.get_id()};
  setter.join();
  EXPECT_TRUE(done.ready());
  EXPECT_EQ(threads, expected);
}

TEST(Coroutine, ComesBackToItsPoolEvenIfThatIsFull) {
  Executor pool({.core_size = 1, .queue = Queue::bounded(1), .on_saturation = Saturation::discard_oldest});
  Promise<void> promise;
  Future<bool> home = await_in(pool, promise.future());
  pool.wait_idle();
  Gate gate;
  hold(pool, gate);
  promise.set_value();
  Future<bool> visitor = visit(pool);
  pool.execute(nothing);
  EXPECT_TRUE(shows(pool, "queued=2 dropped=0 rejected=1"));
  gate.open();
  EXPECT_TRUE(home.get());
  EXPECT_TRUE(visitor.get());
}

TEST(Coroutine, PassesOnErrorsAndCancels) {
  Executor pool(workers(1));
  Future<int> failed = plus_one(pool.submit([]() -> int { boom(); }));
  EXPECT_EQ(failure_of(failed), "boom");
  Future<int> orphan = plus_one(Promise<int>().future());
  EXPECT_THROW(orphan.get(), CancelledError);
  EXPECT_THROW(plus_one(Future<int>()).get(), std::logic_error);
}

TEST(Coroutine, IsRejectedByAPoolThatHasShutDownOrGone) {
  for (const bool destroy : {false, true}) {
    std::optional<Executor> pool(workers(1));
    Promise<void> promise;
    Future<bool> waiting = await_in(*pool, promise.future());
    pool->wait_idle();
    pool->shutdown();
    Future<bool> late = visit(*pool);
    EXPECT_TRUE(is_refused(late));
    if (destroy) pool.reset();
    promise.set_value();
    EXPECT_TRUE(is_refused(waiting));
  }
}

TEST(Coroutine, HandedBackItCanBeRunOrDropped) {
  Executor pool(workers(1));
  Gate gate;
  hold(pool, gate);
  Future<bool> run = visit(pool);
  Future<bool> dropped = visit(pool);
  pool.shutdown_now().at(0)();
  EXPECT_FALSE(run.get());
  EXPECT_TRUE(is_refused(dropped));
}

TEST(Coroutine, IsDecoratedAndSurvivesABadDecorator) {
  const auto with = [](const std::function<Task(Task)>& decorate) {
    Executor pool({.core_size = 1, .decorate = decorate});
    Future<bool> visitor = visit(pool);
    return failure_of(visitor);
  };
  EXPECT_EQ(with([](Task task) { return task; }), "nothing was thrown");
  EXPECT_EQ(with([](Task) -> Task { boom(); }), "boom");
  EXPECT_EQ(with([](Task) -> Task { return boom; }), "boom");
  EXPECT_EQ(with([](Task) -> Task { return nothing; }), CancelledError().what());
}

TEST(Coroutine, CancelAsksItToStop) {
  Executor pool(workers(1));
  const auto body = [&]() -> Future<bool> {
    co_await resume_on(pool);
    co_return this_task::sleep_for(1h);
  };
  Future<bool> slept = body();
  EXPECT_FALSE(slept.cancel());
  EXPECT_FALSE(slept.get());
}

TEST(Coroutine, ItsParametersAreGoneWhenItsFutureIsReady) {
  Executor pool(workers(1));
  const auto body = [&](std::shared_ptr<int> kept) -> Future<int> {
    co_await resume_on(pool);
    co_return *kept;
  };
  const auto number = std::make_shared<int>(5);
  EXPECT_EQ(body(number).get(), 5);
  EXPECT_EQ(number.use_count(), 1);
}

TEST(Coroutine, EachUseOfItsFutureReleasesTheParametersOfOneThatHasEnded) {
  Executor pool(workers(1));
  const auto body = [&](std::shared_ptr<int> /*kept*/) -> Future<void> { co_await resume_on(pool); };
  const std::vector<std::function<void(Future<void>&)>> uses{
      [](Future<void>& future) { EXPECT_TRUE(future.ready()); },
      [](Future<void>& future) { EXPECT_TRUE(future.wait_for(0s)); },
      [](Future<void>& future) { EXPECT_FALSE(future.cancel()); },
      [](Future<void>& future) { future.get(); },
      [](Future<void>& future) { future = Future<void>(); },
      [](Future<void>& future) { const Future<void> moved(std::move(future)); },
      [&](Future<void>& future) { std::move(future).then(pool, nothing); }};
  for (const auto& use : uses) {
    const auto kept = std::make_shared<int>();
    Future<void> future = body(kept);
    pool.wait_idle();
    use(future);
    EXPECT_EQ(kept.use_count(), 1);
  }
}

TEST(Coroutine, AChainOfUntouchedFuturesIsDestroyedWithoutStack) {
  struct Link {
    Future<void> future;
  };
  Executor pool(workers(1));
  const auto body = [&](std::shared_ptr<Link> /*before*/) -> Future<void> { co_await resume_on(pool); };
  std::shared_ptr<Link> last = std::make_shared<Link>();
  const std::weak_ptr<Link> first = last;
  for (int i = 0; i < long_chain / 5; ++i) last.reset(new Link{body(last)});
  pool.wait_idle();
  last.reset();
  EXPECT_TRUE(first.expired());
}

TEST(Coroutine, ALambdaKeepsItsCapturesAndItsArgument) {
  Executor pool(workers(1));
  const std::string text(100, 'a');
  const auto first = [&pool, text]() -> Future<std::string> {
    co_await pool.submit(one);
    co_return text;
  };
  const auto second = [&pool, text](const std::string& value) -> Future<std::string> {
    co_await pool.submit(one);
    co_return value + text;
  };
  EXPECT_EQ(pool.submit(first).then(pool, second).get(), text + text);
}

TEST(Coroutine, ManyAwaitsInALoopTakeNoStack) {
  Executor pool(workers(2));
  const auto body = [&]() -> Future<int> {
    int sum = 0;
    while (sum < long_chain / 5) sum += co_await pool.submit(one);
    co_return sum;
  };
  EXPECT_EQ(body().get(), long_chain / 5);
}

TEST(Coroutine, ALongChainTakesNoStack) {
  Promise<int> promise;
  Future<int> last = promise.future();
  for (int i = 0; i < long_chain; ++i) last = plus_one(std::move(last));
  promise.set_value(0);
  EXPECT_EQ(last.get(), long_chain);
}

TEST(Coroutine, MayWaitForWhatItCompletesAtAnyDepth) {
  const auto step = [](Future<int> input) -> Future<int> {
    Promise<int> own;
    Future<int> next = plus_one(own.future());
    own.set_value(co_await input);
    co_return next.get();
  };
  Promise<int> promise;
  Future<int> last = promise.future();
  for (int i = 0; i < 100; ++i) last = step(std::move(last));
  promise.set_value(0);
  EXPECT_EQ(last.get(), 100);
}

TEST(Coroutine, WaitIdleCoversWhatItCompletesAtAnyDepth) {
  Executor pool(workers(1));
  const auto step = [&](Future<int> input) -> Future<int> {
    const int value = co_await input;
    Promise<void> own;
    const Future<int> next = own.future().then(pool, one);
    own.set_value();
    pool.wait_idle();
    co_return next.ready() ? value + 1 : value;
  };
  Promise<int> promise;
  Future<int> last = promise.future();
  for (int i = 0; i < 40; ++i) last = step(std::move(last));
  promise.set_value(0);
  EXPECT_EQ(last.get(), 40);
}

TEST(Coroutine, OnlyThePoolThatItIsInCanStopIt) {
  Executor first(workers(1));
  Executor second(workers(1));
  const auto body = [&]() -> Future<bool> {
    co_await resume_on(first);
    const std::stop_token token = this_task::stop_token();
    co_await resume_on(second);
    first.shutdown_now();
    const bool spared = !token.stop_requested();
    second.shutdown_now();
    const bool stopped = token.stop_requested();
    co_return spared&& stopped;
  };
  EXPECT_TRUE(body().get());
}

// The stop state goes with the frame, in the middle of the request.
TEST(Coroutine, MayEndInsideItsOwnStopCallback) {
  Executor pool(workers(1));
  bool rejected = false;
  const auto body = [&]() -> Future<void> {
    co_await resume_on(pool);
    Promise<void> reply;
    Future<void> replied = reply.future();
    const std::stop_callback other(this_task::stop_token(), [] {});
    const std::stop_callback wake(this_task::stop_token(), [&] { reply.set_value(); });
    try {
      co_await replied;
    } catch (const RejectedError&) {
      rejected = true;
    }
  };
  body();
  pool.wait_idle();
  pool.shutdown_now();
  EXPECT_TRUE(rejected);
}

TEST(Coroutine, DoesNotJoinAPoolThatRefusedWhatItAwaited) {
  Executor stopped(workers(1));
  Gate gate;
  hold(stopped, gate);
  SerialExecutor strand(stopped);
  Promise<int> later;
  const auto body = [&]() -> Future<int> {
    EXPECT_THROW(co_await strand.submit(one), RejectedError);
    co_return co_await later.future();
  };
  Future<int> result = body();
  stopped.shutdown_now();
  later.set_value(7);
  EXPECT_EQ(result.get(), 7);
}

}  // namespace
}  // namespace creel::test
