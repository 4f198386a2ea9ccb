#include <gtest/gtest.h>

#include "services/lib/search/retailer_directory.h"

namespace pb::search {
namespace {

// A front end whose one broker reports on the retailer "a".
class ChangingRetailers : public testing::Test {
 protected:
  ChangingRetailers() { report({}); }

  void configure(bool has_a) {
    std::vector<RetailerDirectory::Configured> configured;
    if (has_a) configured.push_back({{.name = "a"}, std::make_shared<RetailerDirectory::Description>()});
    directory_.reconfigure(configured, {}, now_);
  }
  // Returns whether searches then ask it.
  bool report(std::vector<wire::DirectoryEntry> entries, Duration later = 0s) {
    now_ += later;
    directory_.update(0, wire::Directory{.instance = "one", .retailers = std::move(entries)}, now_);
    return directory_.in_force().find("a") != nullptr;
  }

 private:
  RetailerDirectory directory_{1, {}};
  TimePoint now_;
};

TEST_F(ChangingRetailers, ANewOneThatNoWorkerTakesIsMissedInTheEnd) {
  configure(true);
  EXPECT_FALSE(report({}, Listing::kChangeSpread - 1s));
  EXPECT_TRUE(report({}, 1s));
}

TEST_F(ChangingRetailers, ANewOneIsAwaitedForAsLongAsItLoads) {
  configure(true);
  EXPECT_FALSE(report({{.name = "a", .feed = wire::FeedReport{}}}, 1h));
  EXPECT_TRUE(report({{.name = "a", .last_error = "HTTP 404", .feed = wire::FeedReport{}}}));
}

TEST_F(ChangingRetailers, OneThatAWorkerHasFirstIsAwaitedToo) {
  EXPECT_FALSE(report({{.name = "a", .feed = wire::FeedReport{}}}));
  configure(true);
  EXPECT_FALSE(report({{.name = "a", .feed = wire::FeedReport{}}}, 1min));
  EXPECT_TRUE(report({{.name = "a", .workers = 1}}));
  EXPECT_TRUE(report({{.name = "a"}}));
}

TEST_F(ChangingRetailers, OneThatIsWithdrawnButStillConfiguredIsMissedInTheEnd) {
  configure(true);
  EXPECT_TRUE(report({{.name = "a", .workers = 1}}));
  EXPECT_FALSE(report({{.name = "a", .workers = 1, .withdrawn = true}}));
  EXPECT_FALSE(report({}, Listing::kChangeSpread - 1s));
  EXPECT_TRUE(report({}, 1s));
}

TEST_F(ChangingRetailers, ARemovedOneComesBackOnlyIfAWorkerKeepsServingIt) {
  configure(true);
  EXPECT_TRUE(report({{.name = "a", .workers = 1}}));
  configure(false);
  EXPECT_FALSE(report({{.name = "a", .workers = 1}}, 1s));
  EXPECT_FALSE(report({{.name = "a"}}, Listing::kChangeSpread));
  EXPECT_TRUE(report({{.name = "a", .workers = 1}}));
}

TEST(StateAge, IsKnownOnlyFromAChangeAndOutlastsPauses) {
  using enum wire::RetailerState;
  const TimePoint start{};
  StateAge age;
  age.update({.state = kReady}, start);
  EXPECT_EQ(age.since(), std::nullopt);
  age.update({.state = kReady, .failing = true}, start + 1s);
  age.update({.state = kPaused, .failing = true}, start + 2s);
  EXPECT_EQ(age.since(), start + 1s);
  age.update({.state = kNoWorker, .failing = true}, start + 3s);
  EXPECT_EQ(age.since(), start + 3s);
}

}  // namespace
}  // namespace pb::search
