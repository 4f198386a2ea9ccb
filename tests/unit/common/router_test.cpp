#include "common/infra/http/router.h"

#include <gtest/gtest.h>

namespace pb::http {
namespace {

TEST(Router, FindsARouteByMethodAndPath) {
  const Router<int> router({{"GET", "/v1/things", 1},
                            {"GET", "/v1/things/{id}/parts/{part}", 2},
                            {"DELETE", "/v1/things/{id}/parts/{part}", 3}});
  EXPECT_EQ(router.find("HEAD", "/v1/things").route->action, 1);
  const auto found = router.find("DELETE", "/v1/things/7/parts/a b");
  EXPECT_EQ(found.route->action, 3);
  EXPECT_EQ(found.path_parameters, (Pairs{{"id", "7"}, {"part", "a b"}}));

  EXPECT_EQ(router.find("POST", "/v1/things/7/parts/8").allowed, "GET, HEAD, DELETE, OPTIONS");
  for (const char* path : {"/v1/things/", "/v1/things//parts/8", "/v1/things/7/parts/8/9", "/v1/thing"}) {
    EXPECT_EQ(router.find("GET", path).route, nullptr) << path;
    EXPECT_EQ(router.find("GET", path).allowed, "") << path;
  }
}

}  // namespace
}  // namespace pb::http
