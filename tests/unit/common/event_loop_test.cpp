#include "common/infra/runtime/event_loop.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <future>
#include <latch>

#include "common/infra/runtime/line_writer.h"

namespace pb {
namespace {

class TestPipe {
 public:
  TestPipe() { EXPECT_EQ(pipe2(ends_.data(), O_CLOEXEC), 0); }
  TestPipe(const TestPipe&) = delete;
  TestPipe& operator=(const TestPipe&) = delete;
  ~TestPipe() {
    for (const int end : ends_) close(end);
  }

  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }

 private:
  std::array<int, 2> ends_{};
};

TEST(EventLoop, RunsWhatIsPostedInOrderOnItsOwnThread) {
  EventLoop loop;
  std::vector<int> order;
  std::thread::id ran_on;
  loop.post([&] { order.push_back(1); });
  loop.start();
  loop.post([&] { order.push_back(2); });
  loop.call([&] { ran_on = std::this_thread::get_id(); });
  EXPECT_THAT(order, testing::ElementsAre(1, 2));
  EXPECT_NE(ran_on, std::this_thread::get_id());
  loop.stop();
  loop.call([&] { ran_on = std::this_thread::get_id(); });
  EXPECT_EQ(ran_on, std::this_thread::get_id());
}

TEST(EventLoop, TimersFireOnceInTheOrderOfTheirLastSetting) {
  EventLoop loop;
  std::string fired;
  std::promise<void> done;
  Timer moved(loop, [&] { fired += "moved "; });
  Timer plain(loop, [&] { fired += "plain "; });
  Timer cancelled(loop, [&] { fired += "cancelled "; });
  std::optional<Timer> last;
  last.emplace(loop, [&] {
    last.reset();
    done.set_value();
  });
  const TimePoint now = Clock::now();
  moved.set(now);
  cancelled.set(now);
  plain.set(now + 1ms);
  moved.set(now + 2ms);
  last->set(now + 3ms);
  cancelled.cancel();
  loop.start();
  done.get_future().wait();
  loop.stop();
  EXPECT_GE(Clock::now(), now + 3ms);
  EXPECT_EQ(fired, "plain moved ");
}

TEST(EventLoop, AnUnwatchedDescriptorIsNotReportedEvenInTheSameTurn) {
  EventLoop loop;
  const std::array<TestPipe, 2> pipes;
  int reports = 0;
  for (const TestPipe& pipe : pipes) {
    ASSERT_EQ(write(pipe.writer(), "x", 1), 1);
    loop.watch_descriptor(pipe.reader(), {.readable = true}, [&](EventLoop::Readiness readiness) {
      reports += readiness.readable ? 1 : 100;
      for (const TestPipe& each : pipes) loop.unwatch_descriptor(each.reader());
    });
  }
  loop.start();
  loop.stop();
  EXPECT_EQ(reports, 1);
}

TEST(EventLoop, ABusyPollerDoesNotStarveTimers) {
  EventLoop loop;
  std::promise<void> fired;
  int turns = 0;
  Timer timer(loop, [&] { fired.set_value(); });
  loop.add_poller([&] {
    if (++turns == 100) timer.set_after(1ms);
    return true;
  });
  loop.start();
  EXPECT_EQ(fired.get_future().wait_for(60s), std::future_status::ready);
  loop.stop();
}

TEST(EventLoop, ABlockedCallbackShowsAsALongTurnButSleepDoesNot) {
  EventLoop loop;
  std::latch released(1);
  loop.start();
  loop.post([&] { released.wait(); });
  const auto comes_true = [](const auto& condition) {
    const TimePoint limit = Clock::now() + 60s;
    while (!condition() && Clock::now() < limit) std::this_thread::yield();
    return Clock::now() < limit;
  };
  EXPECT_TRUE(comes_true([] { return EventLoop::longest_turn() > 20ms; }));
  released.count_down();
  EXPECT_TRUE(comes_true([] { return EventLoop::longest_turn() == 0ms; }));
}

TEST(LineWriter, DropsAndCountsWhatAReaderLeavesWaitingAndWritesTheRestWhole) {
  const TestPipe pipe;
  LineWriter& writer = LineWriter::start(pipe.writer(), 10'000);
  const std::string line = std::string(99, 'x') + '\n';
  constexpr std::size_t kLines = 50'000;
  for (std::size_t i = 0; i < kLines; ++i) writer.write(line);
  ASSERT_GT(writer.dropped(), 0U);
  for (std::size_t kept = kLines - writer.dropped(); kept > 0; --kept) {
    std::string received(line.size(), ' ');
    ASSERT_EQ(read(pipe.reader(), received.data(), received.size()), std::ssize(line));
    ASSERT_EQ(received, line);
  }
  writer.flush(60s);
}

}  // namespace
}  // namespace pb
