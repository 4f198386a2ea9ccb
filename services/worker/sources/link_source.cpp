#include <algorithm>
#include <functional>

#include "common/infra/http/url.h"
#include "common/infra/runtime/sleep.h"
#include "services/worker/sources/host_quotas.h"
#include "services/worker/sources/kinds.h"
#include "services/worker/sources/page_fetcher.h"

namespace pb::worker {
namespace {

// A link such as "/p/mug?variant=7" means one of the page's variants, if one has that address. The link may have
// further parameters, which only track its reader.
void keep_linked_variant(const std::string& link, std::vector<Record>& records) {
  const auto parts_of = [](std::string_view url) {
    return split_any(url.substr(std::min(url.find('?'), url.size())), "?&#");
  };
  const auto given = parts_of(link);
  const auto is_linked = [&](const Record& record) {
    const auto own = parts_of(record[Field::kUrl].text);
    return !own.empty() && std::ranges::all_of(own, [&](std::string_view part) { return has(given, part); });
  };
  if (std::ranges::any_of(records, is_linked)) std::erase_if(records, std::not_fn(is_linked));
}

// Reads the product page that a caller names. ShopClient keeps it to the allowed hosts and addresses.
class LinkSource final : public Source {
 public:
  LinkSource(const config::Retailer& retailer, SourceRuntime& runtime)
      : retailer_(retailer),
        runtime_(runtime),
        quotas_(retailer.link_rules()->rate_limits),
        pages_(retailer, runtime,
               [this](const std::string& url, const CallBudget& budget) { return await_turn(url, budget); }) {}

  Task<SourceReport> read(SourceRequest& call) override {
    ShopRequest request{.fetch = {.url = http::resolve_url("", call.query.url).value_or("")}};
    try {
      SourceReport report = co_await read_product(request, call);
      co_return report;
    } catch (const SourceError& error) {
      if (error.retry_after) quotas_.rest(http::authority_of(request.fetch.url), Clock::now() + *error.retry_after);
      // One host's failure or throttling must not pause the reading of all the others.
      SourceError own(error.what(), error.status);
      own.shop_is_healthy = true;
      throw own;
    }
  }

 private:
  Task<SourceReport> read_product(ShopRequest& request, SourceRequest& call) {
    if (call.sample_path.empty() && request.fetch.url.empty())
      throw SourceError("it reads only the address of a product's page");
    PageContent content = co_await pages_.read(request, call, true);
    keep_linked_variant(request.fetch.url, content.records);
    OfferReader offers(retailer_, request.fetch.url, call.sink);
    add_page(std::move(content), "the page", offers);
    SourceReport report{.notes = offers.finish()};
    if (report.notes.offer_count > 0) co_return report;
    const auto& rejected = report.notes.rejected.kept;
    throw SourceError(cat("the page gives no offer", rejected.empty() ? "" : ": " + rejected.front().reason));
  }

  Task<bool> await_turn(const std::string& url, const CallBudget& budget) {
    const auto turn = quotas_.book(http::authority_of(url), Clock::now(), budget.deadline.value_or(TimePoint::max()));
    if (!turn) throw SourceError("the rate limit of this host allows no call in time", Status::kRateLimited);
    co_await sleep_until(runtime_.loop(), *turn);
    co_return true;
  }

  const config::Retailer& retailer_;
  SourceRuntime& runtime_;
  HostQuotas quotas_;
  PageFetcher pages_;
};

}  // namespace

std::unique_ptr<Source> make_link_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  return std::make_unique<LinkSource>(retailer, runtime);
}

}  // namespace pb::worker
