#include <gmock/gmock.h>

#include "common/infra/base/text.h"
#include "services/cli/add/address.h"
#include "services/cli/add/site_page.h"

namespace pb::adding {
namespace {

TEST(Adding, AnAddressIsToldFromAMissingFile) {
  EXPECT_EQ(read_target("shop.example/a?b=c#d")->url, "https://shop.example/a?b=c");
  EXPECT_EQ(read_target("shop.example/go?to=https://b.example")->url, "https://shop.example/go?to=https://b.example");
  EXPECT_EQ(read_target("'HTTP://shop.example'")->url, "HTTP://shop.example");
  for (const char* missing : {"prices.xlsx", "./shop.example", "lists/a.b", "my prices", "/", ""})
    EXPECT_FALSE(read_target(missing)) << missing;
}

TEST(Adding, ANameComesFromTheHostOrTheFile) {
  EXPECT_EQ(name_for("https://www.pike.co.uk/c/pots", "Pike & Co"), "pike");
  EXPECT_EQ(name_for("https://de.shop.pike.example", ""), "pike");
  EXPECT_EQ(name_for("https://shop.example", ""), "shop");
  EXPECT_EQ(name_for("http://10.0.0.7:8080/", "Pike & Co"), "pike-co");
  EXPECT_EQ(name_for("/lists/Größen 2.0.csv.gz", ""), "grossen-2-0");
  EXPECT_EQ(name_for("/lists/价格.csv", ""), "shop");
}

TEST(Adding, OnlyTheSitesOwnSearchCounts) {
  const auto searches_for = [](std::string_view action) {
    return read_site_page(cat("<form action='", action, "'><input name='q'></form>"), "https://www.pike.example/")
        .searches;
  };
  EXPECT_EQ(searches_for("//search.pike.example/s?old=1").at(0).url, "https://search.pike.example/s?q={query}");
  for (const char* other : {"https://notpike.example/", "https://pike.example.net/", "javascript:go()"})
    EXPECT_TRUE(searches_for(other).empty()) << other;
}

TEST(Adding, ACountrySuggestsACurrency) {
  const auto likely = [](const std::string& url, std::string_view language) {
    return read_site_page(cat("<html lang='", language, "'><p>Hello"), url).currency.likely;
  };
  EXPECT_EQ(likely("https://pike.com.au/", "en-US"), Currency("AUD"));
  EXPECT_EQ(likely("https://pike.co.uk/", ""), Currency("GBP"));
  EXPECT_EQ(likely("https://pike.co/", "es-MX"), Currency("MXN"));
  EXPECT_EQ(likely("https://pike.example/", "en"), std::nullopt);
}

}  // namespace
}  // namespace pb::adding
