#include <gmock/gmock.h>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "services/worker/page/page.h"

namespace pb::worker {
namespace {

// The path and query of the page that follows page `number` of a list with this markup below it.
std::string page_after(std::string_view pager, std::size_t number = 1, const std::string& path = "/find?q=mug") {
  const config::Retailer retailer{.source = config::HtmlSettings{}, .terms = {kEuro}};
  std::string html = "<html><body><h1>Search</h1><ul>";
  for (const char* id : {"1", "2", "3"})
    html += cat("<li><a href='/p/", id, "'>Tin Mug No. ", id, "</a> <b>€", id, ".50</b></li>");
  const PageContent content = read_page(cat(html, "</ul>", pager), {retailer, "https://shop.example" + path, "mug"});
  EXPECT_EQ(content.records.size(), 3U) << pager;
  const std::string next = content.page_after(number);
  return next.empty() ? next : http::path_and_query_of(next);
}

TEST(PageLinks, AreFoundByRelationWordClassOrArrow) {
  for (const char* attributes : {"rel='nofollow next'>x", ">Nächste Seite »", ">下一页", "aria-label='Page suivante'>",
                                 "class='btn-next'>", "><img alt='Next'>", ">›"}) {
    EXPECT_EQ(page_after(cat("<a href='?q=mug&amp;after=abc#top' ", attributes, "</a>")), "/find?q=mug&after=abc")
        << attributes;
  }
  EXPECT_EQ(page_after("<link rel='next' href='/more'>"), "/more");
}

TEST(PageLinks, AreFoundByNumberInAnyLanguage) {
  const char* pager = "<p><a href='?q=mug&o=0'>1</a> | <a href='?q=mug&o=20'>2</a> | <a href='?q=mug&o=40'>3</a></p>";
  EXPECT_EQ(page_after(pager), "/find?q=mug&o=20");
  EXPECT_EQ(page_after(pager, 2, "/find?q=mug&o=20"), "/find?q=mug&o=40");
  EXPECT_EQ(page_after(pager, 3, "/find?q=mug&o=40"), "");
  EXPECT_EQ(page_after("<a href='/find?page=2&q=mug'>Järgmine</a>"), "/find?page=2&q=mug");
  EXPECT_EQ(page_after("<a href='/page/2/?s=mug'>Tālāk</a>", 1, "/?s=mug"), "/page/2/?s=mug");
  EXPECT_EQ(page_after("<div class='pagination'><a href='/x/9'>»</a><a href='/x/2'>2</a></div>"), "/x/2");
}

TEST(PageLinks, OtherLinksAreNone) {
  for (const char* markup : {"<a href='#' class='next'>›</a>", "<a href='/blog/17'>Next</a>",
                             "<a href='?q=mug&sort=2'>Price</a>", "<a href='?q=mug&limit=24'>24</a>",
                             "<a href='/cart?step=2'>Weiter</a>", "<a href='/find?q=cup&page=2'>Cups</a>",
                             "<a href='/find?q=mug&page=2' hidden>Next</a>", "<a href='/p/2' rel='next'>x</a>",
                             "<div class='filter'><a href='?q=mug&size=1'>1</a><a href='?q=mug&size=2'>2</a></div>"}) {
    EXPECT_EQ(page_after(markup), "") << markup;
  }
}

}  // namespace
}  // namespace pb::worker
