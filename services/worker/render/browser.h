#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "common/infra/http/client.h"
#include "common/infra/runtime/task.h"

namespace pb::worker {

class DevTools;

// A request that a page in the browser wants made.
struct PageCall {
  // Its URL, method, headers and body.
  http::Fetch fetch;
  // It loads a new page in the tab.
  bool is_navigation = false;
};

// One page in the browser, with cookies and storage of its own. Destroying it closes the page.
class Tab {
 public:
  // The page as its scripts have built it so far.
  struct Snapshot {
    std::string url;
    std::string html;
    bool is_loaded = false;
  };
  // Makes a call, and then gives the reply to its second argument; nothing fails the request. That may be done after
  // the tab is closed.
  using Serve = std::function<void(PageCall, std::function<void(std::optional<http::Fetched>)>)>;

  Tab() = default;
  Tab(const Tab&) = delete;
  Tab& operator=(const Tab&) = delete;
  virtual ~Tab() = default;

  virtual Task<Snapshot> snapshot() = 0;
};

// Runs pages in a few tabs of one Chromium, which it starts when needed and again after a crash. Pages get documents,
// scripts and data through their Serve function, and nothing else. A SourceRuntime owns it, and it is called on that
// runtime's loop. It and its tabs throw SourceError.
class Browser {
 public:
  explicit Browser(EventLoop& loop);
  ~Browser();

  // Starts Chromium ahead of the first page. A failure shows when a tab is opened.
  void warm_up();
  // Waits for a free tab. Whatever is asked of the tab ends by the deadline.
  Task<std::unique_ptr<Tab>> open(std::string url, Tab::Serve serve, TimePoint deadline);

 private:
  EventLoop& loop_;
  std::unique_ptr<DevTools> devtools_;
};

}  // namespace pb::worker
