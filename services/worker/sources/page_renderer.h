#pragma once

#include <functional>
#include <string>

#include "services/worker/fetch/shop_client.h"
#include "services/worker/page/page.h"
#include "services/worker/sources/source_runtime.h"

namespace pb::worker {

// What render_page() needs of the PageFetcher that calls it.
struct RenderSteps {
  // Makes one call for the page's scripts. It may still be under way after the page is done, so it must refer to
  // nothing that ends with the job.
  std::function<Task<http::Fetched>(ShopRequest&, CallBudget&)> fetch;
  // Reads the page as it stands.
  std::function<Task<PageContent>(const Tab::Snapshot&)> read;
};

// Runs the scripts of a page that has been fetched, and reads it once it has come to rest. `document` is the reply to
// `request`, with its body in UTF-8. Throws SourceError.
Task<PageContent> render_page(const ShopRequest& request, http::Fetched document, CallBudget budget,
                              const RenderSteps& steps, SourceRuntime& runtime);

}  // namespace pb::worker
