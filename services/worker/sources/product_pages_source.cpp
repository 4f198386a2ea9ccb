#include <unordered_map>

#include "services/worker/sources/kinds.h"
#include "services/worker/sources/page_fetcher.h"

namespace pb::worker {
namespace {

// Keeps the variant that the user named, and puts what they stated over what the page says.
void apply_settings(const config::ProductPage& page, PageContent& content) {
  if (!page.variant.empty()) {
    std::erase_if(content.records, [&](const Record& record) {
      return std::ranges::none_of(std::array{Field::kId, Field::kMpn, Field::kGtin},
                                  [&](Field field) { return to_lower(record[field].text) == to_lower(page.variant); });
    });
    if (content.records.empty()) throw PageGone("the page has no variant " + quote(page.variant));
  }
  if (content.records.empty() && !page.stated[Field::kPrice].empty()) {
    content.lacks_price = false;
    content.records.emplace_back()[Field::kUrl].text = page.url;
  }
  for (Record& record : content.records) {
    for (const Field field : kFields) {
      if (!page.stated[field].empty() && field != Field::kShipping) record[field] = {page.stated[field]};
    }
    if (page.stated[Field::kShipping].empty()) continue;
    record.shipping.clear();
    add_shipping(record, {page.stated[Field::kShipping]});
  }
}

// Reads a list of product pages one after another. A page that fails keeps what it last showed, as stale.
class ProductPagesSource final : public Source {
 public:
  ProductPagesSource(const config::Retailer& retailer, SourceRuntime& runtime)
      : retailer_(retailer),
        settings_(std::get<config::HtmlSettings>(retailer.source)),
        fetcher_(retailer, runtime),
        copies_(settings_.pages.size()) {}

  Task<SourceReport> read(SourceRequest& call) override {
    SourceReport reading;
    const std::size_t count = call.sample_path.empty() ? copies_.size() : 1;
    std::size_t failures = 0;
    for (std::size_t i = 0; i < count; ++i) {
      Copy& copy = copies_[i];
      copy.error.reset();
      try {
        // A shop that has asked for a rest gets it.
        if (reading.retry_after)
          throw SourceError("not asked, as the shop is throttling", Status::kRateLimited, reading.retry_after);
        copy.content = co_await read_one(settings_.pages[i], call);
        copy.read_at = utc_now();
      } catch (const PageGone& error) {
        copy = {.error = error};
      } catch (const SourceError& error) {
        copy.error = error;
        reading.partial = reading.partial || copy.content.records.empty();
        if (error.retry_after) reading.retry_after = error.retry_after;
        if (++failures == count) throw SourceError(copies_.front().error.value());
      }
    }
    deliver(call.sink, reading);
    co_return reading;
  }

 private:
  struct Copy {
    PageContent content;
    UtcTime read_at;
    // Of the last attempt.
    std::optional<SourceError> error;
  };

  Task<PageContent> read_one(const config::ProductPage& page, SourceRequest& call) {
    ShopRequest request{.fetch = {.url = page.url, .headers = settings_.request.headers}};
    PageContent content = co_await fetcher_.read(request, call, true);
    apply_settings(page, content);
    co_return content;
  }

  void deliver(const OfferSink& sink, SourceReport& reading) const {
    std::unordered_map<std::string, UtcTime> stale_urls;
    OfferReader offers(retailer_, "", [&](Offer offer) {
      if (const auto stale = stale_urls.find(offer.url); stale != stale_urls.end()) offer.stale_since = stale->second;
      sink(std::move(offer));
    });
    for (std::size_t i = 0; i < copies_.size(); ++i) {
      const Copy& copy = copies_[i];
      const std::string& url = settings_.pages[i].url;
      if (copy.error) {
        offers.notes().rejected.add(url, copy.error->what());
        if (reading.remark.empty()) reading.remark = cat(url, ": ", copy.error->what());
        reading.truncated = reading.truncated || copy.content.records.empty();
        for (const Record& record : copy.content.records) stale_urls[record[Field::kUrl].text] = copy.read_at;
      }
      add_page(copy.content, url, offers);
    }
    reading.notes = offers.finish();
  }

  const config::Retailer& retailer_;
  const config::HtmlSettings& settings_;
  PageFetcher fetcher_;
  std::vector<Copy> copies_;
};

}  // namespace

std::unique_ptr<Source> make_product_pages_source(const config::Retailer& retailer, SourceRuntime& runtime) {
  return std::make_unique<ProductPagesSource>(retailer, runtime);
}

}  // namespace pb::worker
