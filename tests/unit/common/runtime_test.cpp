#include <gmock/gmock.h>

#include <future>
#include <latch>

#include "common/infra/runtime/quota.h"
#include "common/infra/runtime/thread_pool.h"

namespace pb {
namespace {

template <typename Condition>
bool eventually(const Condition& holds) {
  for (const TimePoint limit = Clock::now() + 60s; !holds(); std::this_thread::yield()) {
    if (Clock::now() > limit) return false;
  }
  return true;
}

TEST(ThreadPool, ABurstGrowsItRatherThanWaiting) {
  std::latch all_running(50);
  ThreadPool pool({.min_threads = 2, .max_threads = 50, .queue_length = 100});
  pool.start();
  for (int i = 0; i < 50; ++i) pool.submit({.run = [&] { all_running.arrive_and_wait(); }});
  all_running.wait();
  EXPECT_EQ(pool.stats().threads, 50U);
}

TEST(ThreadPool, QueuesAtItsMaximumThenRejects) {
  std::latch released(1);
  std::atomic<int> ran = 0;
  int rejected = 0;
  ThreadPool pool({.min_threads = 1, .max_threads = 2, .queue_length = 3});
  pool.start();
  const auto work = [&] {
    released.wait();
    ++ran;
  };
  for (int i = 0; i < 7; ++i) EXPECT_EQ(pool.submit({.run = work, .reject = [&] { ++rejected; }}), i < 5);
  EXPECT_EQ(pool.stats().queued, 3U);
  released.count_down();
  pool.stop();
  EXPECT_EQ(ran, 5);
  EXPECT_EQ(rejected, 2);
  EXPECT_FALSE(pool.submit({.run = work}));
}

TEST(ThreadPool, IdleThreadsRetireDownToTheMinimum) {
  std::latch all_running(6);
  ThreadPool pool({.min_threads = 2, .max_threads = 6, .idle_time = 1ms});
  pool.start();
  for (int i = 0; i < 6; ++i) pool.submit({.run = [&] { all_running.arrive_and_wait(); }});
  all_running.wait();
  EXPECT_TRUE(eventually([&] { return pool.stats().threads == 2; }));
}

TEST(ThreadPool, TheWatchdogCancelsAnOverdueTask) {
  std::promise<void> cancelled;
  ThreadPool pool({});
  pool.start();
  pool.submit({.run = [&] { cancelled.get_future().wait(); },
               .cancel = [&] { cancelled.set_value(); },
               .due = Clock::now() + 1ms});
  EXPECT_TRUE(eventually([&] { return pool.stats().completed == 1; }));
  EXPECT_EQ(pool.stats().overtime, 1U);
}

TEST(ThreadPool, SurvivesATaskThatThrows) {
  ThreadPool pool({.queue_length = 1});
  pool.start();
  pool.submit({.run = [] { throw std::runtime_error("expected by the test"); }});
  pool.submit({.run = [] {}});
  pool.stop();
  EXPECT_EQ(pool.stats().threw, 1U);
  EXPECT_EQ(pool.stats().completed, 1U);
}

class Part final : public Lifecycle {
 public:
  Part(std::string name, std::vector<std::string>& events) : name_(std::move(name)), events_(events) {}

 private:
  void on_start() override {
    if (name_ == "broken") throw std::runtime_error("cannot start");
    events_.push_back("start " + name_);
  }
  void on_stop() override { events_.push_back("stop " + name_); }

  std::string name_;
  std::vector<std::string>& events_;
};

TEST(Lifecycle, AFailedStartStopsEarlierPartsInReverse) {
  std::vector<std::string> events;
  Part a("a", events);
  Part b("b", events);
  Part broken("broken", events);
  LifecycleGroup group{&a, &b, &broken};
  EXPECT_THROW(group.start(), std::runtime_error);
  EXPECT_FALSE(group.started());
  EXPECT_THAT(events, testing::ElementsAre("start a", "start b", "stop b", "stop a"));
}

TEST(Quota, HoldsInEveryWindowOfEveryLimit) {
  const TimePoint start{};
  Quota quota;
  quota.set_limits({{2, 1s}, {3, 1min}});
  quota.record(start);
  quota.record(start + 900ms);
  EXPECT_EQ(quota.turn(0, start + 950ms), start + 1s);
  EXPECT_EQ(quota.turn(1, start + 950ms), start + 1min);
  quota.record(start + 1s);
  EXPECT_EQ(quota.turn(0, start + 5s), start + 1min);
}

}  // namespace
}  // namespace pb
