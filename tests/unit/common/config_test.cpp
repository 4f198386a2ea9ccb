#include "common/config/config.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"
#include "common/infra/runtime/files.h"

namespace pb::config {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment.
class ConfigTest : public testing::Test {
 protected:
  void SetUp() override { unsetenv("PRICEBUSTER_STATE_DIR"); }
  void TearDown() override {
    unsetenv("PRICEBUSTER_STATE_DIR");
    unsetenv("PB_TEST_VALUE");
    std::filesystem::remove_all(folder);
  }
  static void set_variable(const char* name, const char* value) { setenv(name, value, 1); }
  // NOLINTEND(concurrency-mt-unsafe)

  Config read(std::string_view text, const Parts& parts = {.frontend = true, .broker = true, .workers = true}) {
    EXPECT_TRUE(replace_file(folder + "/c.toml", text));
    return load(folder + "/c.toml", parts, {});
  }
  std::string fault_of(std::string_view text) {
    try {
      read(text);
    } catch (const ConfigError& error) {
      return error.what();
    }
    return "no fault";
  }

  const std::string folder = cat(testing::TempDir(), "pricebuster-", unique_id());
  const std::string shop = "[retailers.a]\nkind = 'json'\nurl = 'https://a.example/?q={query}'\n";
};

TEST_F(ConfigTest, AnEmptyFileListensOnLoopbackOnly) {
  const Config config = read("");
  EXPECT_EQ(config.frontend.listen.to_string(), "127.0.0.1:8080");
  EXPECT_THAT(config.broker.endpoints, testing::ElementsAre("tcp://127.0.0.1:5555"));
  EXPECT_EQ(config.search.deadline, 3s);
}

TEST_F(ConfigTest, DefaultsMakeWayForWhatIsSet) {
  EXPECT_EQ(read("[search]\nmax_deadline_ms = 1000").search.deadline, 1s);
  EXPECT_EQ(read("[search]\ndeadline_ms = 90000").search.max_deadline, 90s);
  EXPECT_EQ(read("[frontend]\nmax_threads = 2").frontend.threads.min_threads, 2U);
}

TEST_F(ConfigTest, AFaultNamesItsLineAndSetting) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"[broker]\n\nmax_queu = 1", "c.toml:3: .*`max_queue`"},
      {"[broker]\nmax_queue = 0", "c.toml:2: `broker.max_queue` must be a whole number"},
      {"[broker]\nendpoints = ['tcp://a:1', 'tcp://a:1']", "names a broker twice"},
      {"[search]\ndeadline_ms = 2\nmax_deadline_ms = 1", "c.toml:2: .*must not exceed"},
      {shop + "rate_limit = ['0/s']", "c.toml:4: `retailers.a.rate_limit`"},
      {shop + "shipping = '${PB_TEST_VALUE}'", "c.toml:4: .*PB_TEST_VALUE, which is not set"}};
  for (const auto& [text, pattern] : faults) EXPECT_THAT(fault_of(text), testing::ContainsRegex(pattern));
}

TEST_F(ConfigTest, VariablesAreReadOnlyForWhatTheProcessRuns) {
  const std::string text = shop + "concurrency = '${PB_TEST_VALUE}'";
  EXPECT_THAT(read(text, {.frontend = true}).running, testing::IsEmpty());
  set_variable("PB_TEST_VALUE", "7");
  EXPECT_EQ(read(text).retailer("a").concurrency, 7U);
  EXPECT_EQ(read(shop + "concurrency = '${PB_TEST_UNSET:-3}'").retailer("a").concurrency, 3U);
}

TEST_F(ConfigTest, ReadsRateLimits) {
  EXPECT_EQ(read(shop + "rate_limit = ['25/10s', '1000/day']").retailer("a").policy.rate_limits,
            (std::vector<RateLimit>{{25, 10s}, {1000, 24h}}));
}

TEST_F(ConfigTest, TheStateFolderLiesBesideTheFileUnlessSetOrOverridden) {
  EXPECT_EQ(read("").state_dir, folder + "/.pricebuster");
  EXPECT_EQ(read("state_dir = 'kept'").state_dir, folder + "/kept");
  set_variable("PRICEBUSTER_STATE_DIR", "/var/lib/prices");
  EXPECT_EQ(read("state_dir = 'kept'").state_dir, "/var/lib/prices");
}

TEST_F(ConfigTest, TheDigestChangesWithASettingAVariableOrTheDatabase) {
  const auto digest = [&](const std::string& text) { return read(text).retailer("a").digest; };
  EXPECT_EQ(digest(shop), digest(shop + "[log]\nlevel = 'debug'"));
  EXPECT_NE(digest(shop), digest(shop + "shipping = '1'"));

  const std::string text = shop + "shipping = '${PB_TEST_VALUE:-1}'";
  const std::string before = digest(text);
  set_variable("PB_TEST_VALUE", "2");
  EXPECT_NE(digest(text), before);

  const std::string sql = "[retailers.a]\nkind = 'sql'\ndatasource = 'd'\nstatement = 'select 1'\n[datasources.d]\n";
  EXPECT_NE(digest(sql + "url = 'postgresql://localhost/old'"), digest(sql + "url = 'postgresql://localhost/new'"));
}

}  // namespace
}  // namespace pb::config
