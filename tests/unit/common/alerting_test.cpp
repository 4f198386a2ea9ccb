#include <gmock/gmock.h>

#include "common/domain/alerting/rules.h"
#include "common/domain/alerting/schedule.h"
#include "common/infra/base/text.h"
#include "services/lib/store/memory_json.h"

namespace pb::alerting {
namespace {

using std::chrono::days;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Said = std::vector<std::string>;

Sighting priced_at(std::string_view total, std::string id = "1") {
  const Decimal amount = Decimal::parse(total).value();
  return {.offer_id = std::move(id), .total = amount, .price = amount};
}

Sighting sold_out_at(std::string_view total) {
  Sighting offer = priced_at(total);
  offer.state = PointState::kOutOfStock;
  return offer;
}

SourceReading lists(const std::string& name, std::vector<Sighting> offers) {
  return {.source = name, .retailer = name, .offers = std::move(offers)};
}
SourceReading asks(const std::string& name, std::string_view total) { return lists(name, {priced_at(total)}); }
SourceReading is_down(const std::string& name) { return {name, name, SourceReading::Outcome::kFailed}; }

// One watch in simulated time. Its memory goes through the store's JSON between checks.
class SimulatedWatch {
 public:
  explicit SimulatedWatch(Rules rules) : rules_(rules) {}

  Said check(const Reading& reading, Seconds after = 6h) {
    now_ += after;
    const Decision decision = decide(rules_, memory, reading, lowest_, now_);
    memory = store::read_memory(store::write_memory(decision.memory));
    for (const Point& point : decision.points) {
      points.push_back(
          cat(point.source, ' ', kPointStateNames[point.state], point.total ? ' ' + point.total->to_string() : ""));
      if (point.is_believed) lowest_ = std::min(*point.total, lowest_.value_or(*point.total));
    }
    Said said;
    for (const Alert& alert : decision.alerts)
      said.push_back(
          cat(kAlertTypeNames[alert.type], ' ', alert.about.source, ' ', alert.about.offer.total->to_string()));
    for (const std::string& source : decision.broken) said.push_back("broken " + source);
    for (const std::string& source : decision.recovered) said.push_back("recovered " + source);
    return said;
  }

  // Four checks a day.
  Said hold(const Reading& reading, days time) {
    Said said;
    for (int turn = 0; turn < 4 * time.count(); ++turn) std::ranges::move(check(reading), std::back_inserter(said));
    return said;
  }

  Memory memory;
  Said points;

 private:
  Rules rules_;
  UtcTime now_{days(20'000)};
  std::optional<Decimal> lowest_;
};

const Rules kEveryRule{Decimal(250), Decimal(10), 90, true};

TEST(Alerting, AMonthOfTroubleGivesEachTrueAlertOnce) {
  SimulatedWatch watch(kEveryRule);
  const Reading usual = {asks("a", "299"), asks("b", "310")};
  EXPECT_THAT(watch.hold(usual, days(3)), IsEmpty());
  for (const char* misread : {"0.01", "29.9", "2990"}) {
    EXPECT_THAT(watch.check({asks("a", misread), asks("b", "310")}), IsEmpty()) << misread;
    EXPECT_THAT(watch.hold(usual, days(1)), IsEmpty()) << misread;
  }
  EXPECT_THAT(watch.hold({asks("a", "299"), lists("b", {sold_out_at("199")})}, days(2)), IsEmpty());
  EXPECT_THAT(watch.hold({asks("a", "265"), asks("b", "310")}, days(2)), ElementsAre("price.drop a 265"));
  EXPECT_THAT(watch.hold({is_down("a"), asks("b", "310")}, days(9)), ElementsAre("broken a"));
  EXPECT_THAT(watch.hold({asks("a", "265"), asks("b", "310")}, days(1)), ElementsAre("recovered a"));
  EXPECT_THAT(watch.hold({asks("a", "260"), asks("b", "310")}, days(2)), ElementsAre("price.lowest a 260"));
  EXPECT_THAT(watch.hold({asks("a", "260"), asks("b", "240")}, days(3)), ElementsAre("price.below b 240"));
  EXPECT_THAT(watch.hold({asks("a", "260"), lists("b", {})}, days(2)), IsEmpty());
  EXPECT_THAT(watch.hold({asks("a", "260"), asks("b", "240")}, days(3)), IsEmpty());
}

TEST(Alerting, BelowIsSilentUntilRearmedOrFivePercentLower) {
  SimulatedWatch watch({.below = Decimal(250)});
  EXPECT_THAT(watch.check({asks("a", "250")}), IsEmpty());
  EXPECT_THAT(watch.check({asks("a", "240")}), ElementsAre("price.below a 240"));
  EXPECT_THAT(watch.check({asks("a", "228.01")}), IsEmpty());
  EXPECT_THAT(watch.check({asks("a", "228")}), ElementsAre("price.below a 228"));
  EXPECT_THAT(watch.check({asks("a", "2280")}), IsEmpty());
  EXPECT_THAT(watch.check({asks("a", "228")}), IsEmpty());
  EXPECT_THAT(watch.check({asks("a", "250")}), IsEmpty());
  EXPECT_THAT(watch.check({asks("a", "249")}), ElementsAre("price.below a 249"));
}

TEST(Alerting, AWeekOfAbsenceRearmsButAWeekOfFailureDoesNot) {
  SimulatedWatch watch({.below = Decimal(250)});
  EXPECT_THAT(watch.check({asks("a", "240")}), ElementsAre("price.below a 240"));
  EXPECT_THAT(watch.hold({is_down("a")}, days(10)), ElementsAre("broken a"));
  EXPECT_THAT(watch.check({asks("a", "240")}), ElementsAre("recovered a"));
  watch.hold({lists("a", {})}, days(6));
  EXPECT_THAT(watch.check({asks("a", "240")}), IsEmpty());
  watch.hold({lists("a", {})}, days(8));
  EXPECT_THAT(watch.check({asks("a", "240")}), ElementsAre("price.below a 240"));
}

TEST(Alerting, AVeryLowPriceIsBelievedOnceItHasHeldForADay) {
  SimulatedWatch watch({.below = Decimal(250)});
  watch.check({asks("a", "300")});
  EXPECT_THAT(watch.check({asks("a", "70")}), IsEmpty());
  EXPECT_THAT(watch.check({asks("a", "70")}, 23h), IsEmpty());
  EXPECT_THAT(watch.check({asks("a", "70")}, 1h), ElementsAre("price.below a 70"));
  EXPECT_THAT(watch.points, ElementsAre("a priced 300", "a suspect 70", "a priced 70"));
}

TEST(Alerting, AMisreadPriceCannotHideBehindShippingOrANewId) {
  SimulatedWatch watch({.below = Decimal(12)});
  watch.check({lists("a", {{.offer_id = "1", .total = Decimal(15), .price = Decimal(10)}})});
  EXPECT_THAT(watch.check({lists("a", {{.offer_id = "1", .total = Decimal(6), .price = Decimal(1)}})}), IsEmpty());
  EXPECT_THAT(watch.check({lists("a", {priced_at("1", "2")})}), IsEmpty());
}

TEST(Alerting, ARivalsFailureDoesNotTakeAwayWhatWasAssumedOrSuspected) {
  SimulatedWatch watch(kEveryRule);
  Sighting open_shipping = priced_at("245");
  open_shipping.has_unknown_costs = true;
  Sighting with_rival = open_shipping;
  with_rival.assumed = Decimal(9);
  EXPECT_THAT(watch.check({lists("a", {with_rival}), asks("b", "280")}), IsEmpty());
  EXPECT_THAT(watch.check({lists("a", {open_shipping}), is_down("b")}), IsEmpty());
  EXPECT_THAT(watch.check({lists("a", {open_shipping}), lists("b", {})}), IsEmpty());

  SimulatedWatch other(kEveryRule);
  Sighting far_below = priced_at("3");
  far_below.state = PointState::kSuspect;
  EXPECT_THAT(other.hold({lists("a", {far_below}), asks("b", "280")}, days(2)), IsEmpty());
  EXPECT_THAT(other.check({asks("a", "3"), is_down("b")}), IsEmpty());
}

TEST(Alerting, AShopsFirstAnswerIsNoDrop) {
  SimulatedWatch watch({.drop_percent = Decimal(10), .lowest_in_days = 30});
  watch.check({is_down("a"), asks("b", "300")});
  EXPECT_THAT(watch.check({asks("a", "200"), asks("b", "300")}), IsEmpty());
  EXPECT_THAT(watch.check({asks("a", "200"), lists("b", {priced_at("300"), priced_at("170", "2")})}),
              ElementsAre("price.drop b 170"));
}

TEST(Alerting, BackInStockNeedsAllToHaveBeenSoldOut) {
  SimulatedWatch watch({.back_in_stock = true});
  watch.check({asks("a", "20"), asks("b", "22")});
  watch.check({lists("a", {sold_out_at("20")}), is_down("b")});
  EXPECT_THAT(watch.check({lists("a", {sold_out_at("20")}), asks("b", "22")}), IsEmpty());
  watch.check({lists("a", {sold_out_at("20")}), lists("b", {sold_out_at("22")})});
  EXPECT_THAT(watch.hold({asks("a", "21"), is_down("b")}, days(1)), ElementsAre("stock.back a 21", "broken b"));
}

TEST(Alerting, AFromPriceIsChartedAndLeavesTheAlertToAFirmOffer) {
  SimulatedWatch watch({.below = Decimal(250)});
  Sighting from_price = priced_at("200");
  from_price.may_alert = false;
  EXPECT_THAT(watch.check({lists("a", {from_price}), asks("b", "260")}), IsEmpty());
  EXPECT_THAT(watch.check({lists("a", {from_price}), asks("b", "240")}), ElementsAre("price.below b 240"));
  EXPECT_THAT(watch.points, ElementsAre("a priced 200", "b priced 260", "b priced 240"));
}

TEST(Alerting, ADropThatTheSecondReadDoesNotConfirmIsKeptForLater) {
  SimulatedWatch watch({.drop_percent = Decimal(10)});
  watch.check({asks("a", "300")});
  EXPECT_THAT(watch.check(reconcile({asks("a", "200")}, {asks("a", "300")})), IsEmpty());
  EXPECT_THAT(watch.check(reconcile({asks("a", "200")}, {asks("a", "220")})), IsEmpty());
  EXPECT_EQ(watch.memory.retries, 1);
  EXPECT_THAT(watch.check(reconcile({asks("a", "220")}, {asks("a", "220")})), ElementsAre("price.drop a 220"));
  EXPECT_THAT(watch.points, ElementsAre("a priced 300", "a suspect 220", "a priced 220"));
}

TEST(Alerting, TwoChecksConfirmAPriceWhereOneCannotReadTwice) {
  SimulatedWatch watch({.below = Decimal(250)});
  watch.check({asks("a", "300")});
  EXPECT_THAT(watch.check(reconcile({asks("a", "200")}, {is_down("a")})), IsEmpty());
  EXPECT_THAT(watch.check(reconcile({asks("a", "220")}, {is_down("a")})), IsEmpty());
  EXPECT_THAT(watch.check(reconcile({asks("a", "220")}, {is_down("a")})), ElementsAre("price.below a 220"));
}

TEST(Alerting, PointsAreStoredOnChangeAndTheLeadingOfferComesLast) {
  SimulatedWatch watch({});
  watch.hold({lists("a", {priced_at("30", "2"), priced_at("20")})}, days(1));
  watch.check({lists("a", {priced_at("31", "2"), priced_at("20")})});
  watch.check({lists("a", {priced_at("31", "2"), sold_out_at("20")})});
  watch.hold({is_down("a")}, days(1));
  watch.check({lists("a", {priced_at("31", "2")})});
  watch.hold({lists("a", {})}, days(1));
  EXPECT_THAT(watch.points,
              ElementsAre("a priced 20", "a out_of_stock 20", "a priced 31", "a unreadable", "a priced 31", "a gone"));
}

TEST(Alerting, ASpentQuotaIsNoFailureOfTheShop) {
  SimulatedWatch watch(kEveryRule);
  watch.check({asks("a", "300")});
  EXPECT_THAT(watch.hold({{"a", "a", SourceReading::Outcome::kDeferred}}, days(2)), IsEmpty());
  EXPECT_THAT(watch.points, ElementsAre("a priced 300", "a unreadable"));
  EXPECT_GT(watch.memory.retries, 0);
}

TEST(Alerting, ARejectedOfferNoLongerSilencesOrSetsTheBest) {
  SimulatedWatch watch(kEveryRule);
  EXPECT_THAT(watch.check({asks("a", "100"), asks("b", "240")}), ElementsAre("price.below a 100"));
  watch.memory.forget_offer("a", "1");
  EXPECT_THAT(watch.check({lists("a", {}), asks("b", "240")}), ElementsAre("price.below b 240"));
}

TEST(Alerting, MemoryStaysSmallWhereOffersComeAndGo) {
  SimulatedWatch watch(kEveryRule);
  for (int turn = 0; turn < 100; ++turn) {
    std::vector<Sighting> offers;
    offers.reserve(50);
    for (int each = 0; each < 50; ++each) offers.push_back(priced_at(cat(300 + each), cat(turn, '-', each)));
    EXPECT_THAT(watch.check({lists("a", offers)}), IsEmpty());
  }
  EXPECT_LE(watch.memory.sources.at(0).offers.size(), 12U);
}

TEST(Schedule, WatchesMadeTogetherSpreadOverTheirInterval) {
  std::array<int, 6> by_hour{};
  for (int watch = 0; watch < 600; ++watch) {
    UtcTime time{days(20'000)};
    for (int turn = 0; turn < 6; ++turn) {
      const UtcTime next = next_check_at(cat('w', watch), 6h, 0, time);
      ASSERT_LE(std::chrono::abs(next - time - 6h), 36min);
      time = next;
    }
    ++by_hour.at(static_cast<std::size_t>(time.time_since_epoch() % 6h / 1h));
  }
  EXPECT_GT(std::ranges::min(by_hour), 60);
}

TEST(Schedule, RetriesComeSoonAndBackOffToTheInterval) {
  const UtcTime now{days(20'000)};
  EXPECT_LE(next_check_at("w", 6h, 1, now), now + 2min);
  EXPECT_GE(next_check_at("w", 6h, 4, now), now + 8min);
  EXPECT_EQ(next_check_at("w", 6h, 1000, now), next_check_at("w", 6h, 0, now));
  EXPECT_EQ(next_check_at("w", 1s, 1, now), now + 1s);
}

}  // namespace
}  // namespace pb::alerting
