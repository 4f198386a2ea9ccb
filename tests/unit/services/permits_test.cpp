#include "services/worker/permits.h"

#include <gtest/gtest.h>

#include <future>

namespace pb::worker {
namespace {

class PermitsTest : public testing::Test {
 protected:
  void SetUp() override { loop.start(); }
  void TearDown() override { loop.stop(); }

  // The future gets the answer, and would throw at a second one.
  std::future<bool> ask(Duration budget, const Permits::Send& send) {
    const auto answer = std::make_shared<std::promise<bool>>();
    loop.call([&] {
      permits.ask("acme", Clock::now() + budget, send, [answer](bool granted) { answer->set_value(granted); });
    });
    return answer->get_future();
  }

  bool deliver(std::int64_t number, bool granted) {
    bool was_awaited = false;
    loop.call([&] { was_awaited = permits.on_permit({number, granted}); });
    return was_awaited;
  }

  EventLoop loop;
  Permits permits{loop};
};

TEST_F(PermitsTest, EachAnswerReachesItsOwnRequestOnce) {
  std::vector<wire::PermitRequest> sent;
  const auto send = [&](const wire::PermitRequest& request) { return sent.push_back(request), true; };
  auto first = ask(1h, send);
  auto second = ask(1h, send);
  ASSERT_EQ(sent.size(), 2);
  EXPECT_EQ(sent[0].retailer, "acme");
  EXPECT_TRUE(deliver(sent[1].permit, true));
  EXPECT_TRUE(deliver(sent[0].permit, false));
  EXPECT_FALSE(deliver(sent[0].permit, true));
  EXPECT_FALSE(first.get());
  EXPECT_TRUE(second.get());
}

TEST_F(PermitsTest, ASilentBrokerMeansNoAtTheDeadline) {
  EXPECT_FALSE(ask(1ms, [](const wire::PermitRequest& /*request*/) { return true; }).get());
}

TEST_F(PermitsTest, ARequestIsSentUntilABrokerTakesItAndAgainWhenThatOneIsLost) {
  std::array<std::promise<std::int64_t>, 4> attempts;
  std::size_t count = 0;
  auto answer = ask(1h, [&](const wire::PermitRequest& request) {
    attempts.at(count).set_value(request.permit);
    return ++count >= 3;
  });
  const std::int64_t number = attempts[2].get_future().get();
  loop.call([&] { permits.ask_again(); });
  EXPECT_EQ(attempts[3].get_future().get(), number);
  EXPECT_TRUE(deliver(number, true));
  EXPECT_TRUE(answer.get());
}

TEST_F(PermitsTest, StoppingRefusesAll) {
  auto answer = ask(1h, [](const wire::PermitRequest& /*request*/) { return true; });
  loop.call([&] { permits.refuse_all(); });
  EXPECT_FALSE(answer.get());
}

}  // namespace
}  // namespace pb::worker
