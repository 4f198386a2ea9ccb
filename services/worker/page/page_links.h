#pragma once

#include <string>
#include <vector>

#include "services/worker/page/outline.h"
#include "services/worker/page/page.h"

namespace pb::worker {

// The links from a list of results at `url` to its other pages, the surest first. `base` is what relative links start
// from. A link to one of the `products` is never among them.
std::vector<PageLink> find_page_links(const Outline& page, const std::string& url, const std::string& base,
                                      const std::vector<Record>& products);

}  // namespace pb::worker
