#include "services/worker/render/browser.h"

#include <nlohmann/json.hpp>

#include <map>

#include "common/infra/base/text.h"
#include "common/infra/crypto/crypto.h"
#include "common/infra/runtime/log.h"
#include "common/infra/runtime/sleep.h"
#include "services/worker/reading/source_error.h"
#include "services/worker/render/chromium_process.h"

namespace pb::worker {

using nlohmann::json;

// Speaks the Chrome DevTools Protocol: it matches replies to commands, and hands each tab's events to its listener.
class DevTools {
 public:
  using Listener = std::function<void(const std::string& method, const json& parameters)>;

  explicit DevTools(EventLoop& loop)
      : loop_(loop),
        process_(loop, {.received = [this](std::string_view message) { on_message(message); },
                        .ended = [this](const std::string& why) { on_end(why); }}) {}

  Result<void> start() { return process_.start(); }

  // An empty session means the browser itself.
  void tell(const std::string& session, std::string_view method, json parameters) {
    json command = {{"id", ++last_id_}, {"method", method}, {"params", std::move(parameters)}};
    if (!session.empty()) command["sessionId"] = session;
    if (!silent_since_) silent_since_ = Clock::now();
    process_.send(command.dump(-1, ' ', false, json::error_handler_t::replace));
  }

  Task<json> ask(std::string session, std::string method, json parameters, TimePoint deadline) {
    if (!is_running()) throw SourceError("Chromium crashed");
    Pending<Answer> answer;
    tell(session, method, std::move(parameters));
    commands_[last_id_] = {session, answer.callback()};
    Timer timer(loop_, [this, id = last_id_] { on_timeout(id); });
    timer.set(deadline);
    Answer result = co_await answer.result();
    if (!result) throw SourceError(result.error());
    co_return std::move(*result);
  }

  // Fails the commands that wait for a tab, or for any if `session` is null.
  void fail_commands(const std::string* session, const std::string& why) {
    std::vector<std::int64_t> ids;
    for (const auto& [id, command] : commands_) {
      if (session == nullptr || command.session == *session) ids.push_back(id);
    }
    for (const std::int64_t id : ids) finish(id, SourceError(why));
  }

  // By session.
  std::map<std::string, Listener> listeners;
  std::size_t open_tabs = 0;

 private:
  using Answer = Result<json, SourceError>;
  struct Command {
    std::string session;
    std::function<void(Answer)> done;
  };
  // A hung page does not silence the browser, which still answers when the page's tab is closed.
  static constexpr Duration kSilenceMax = 15s;

  bool is_running() const { return process_.is_running(); }

  void finish(std::int64_t id, Answer answer) {
    auto command = commands_.extract(id);
    if (command.empty()) return;
    // The coroutine that waits goes on later, so that it can close tabs without pulling anything from under us.
    loop_.post([done = std::move(command.mapped().done), answer = std::move(answer)] { done(answer); });
  }

  void on_timeout(std::int64_t id) {
    finish(id, SourceError("the page was not rendered within `timeout_ms`", Status::kTimeout));
    if (silent_since_ && Clock::now() - *silent_since_ > kSilenceMax) process_.give_up("Chromium hung");
  }

  void on_message(std::string_view text) {
    silent_since_.reset();
    json message = json::parse(text, nullptr, false);
    try {
      if (message.contains("error")) {
        finish(message.at("id"), SourceError("Chromium: " + message["error"].value("message", "")));
      } else if (message.contains("id")) {
        finish(message["id"], std::move(message["result"]));
      } else if (const auto listener = listeners.find(message.value("sessionId", "")); listener != listeners.end()) {
        listener->second(message.at("method"), message["params"]);
      }
    } catch (const json::exception& error) {
      // A page can put text into an event that is no valid JSON, such as half a surrogate pair.
      log::debug("ignored a message from Chromium", {{"error", cat(error.id)}});
    }
  }

  void on_end(const std::string& why) {
    silent_since_.reset();
    fail_commands(nullptr, why);
  }

  EventLoop& loop_;
  ChromiumProcess process_;
  std::map<std::int64_t, Command> commands_;
  std::int64_t last_id_ = 0;
  // Since the first command that came after its last message.
  std::optional<TimePoint> silent_since_;
};

namespace {

constexpr Duration kTabCheckInterval = 10ms;

// The body that the client hands on is already unpacked, and its own client sets the others.
bool describes_transport(std::string_view header) {
  const std::string name = to_lower(header);
  return name.starts_with("sec-ch-") || is_one_of(name, {"content-encoding", "content-length", "transfer-encoding",
                                                         "accept-encoding", "connection", "host", "user-agent"});
}

json fulfilment(const std::string& request_id, const http::Fetched& reply) {
  json headers = json::array();
  for (const auto& [name, value] : reply.headers) {
    if (!describes_transport(name)) headers.push_back({{"name", name}, {"value", value}});
  }
  return {{"requestId", request_id},
          {"responseCode", reply.status},
          {"responsePhrase", "Answered"},
          {"responseHeaders", std::move(headers)},
          {"body", crypto::to_base64(reply.body)}};
}

class ChromiumTab final : public Tab {
 public:
  ChromiumTab(DevTools& devtools, Serve serve, TimePoint deadline)
      : devtools_(devtools), serve_(std::move(serve)), deadline_(deadline) {
    ++devtools_.open_tabs;
  }
  ChromiumTab(const ChromiumTab&) = delete;
  ChromiumTab& operator=(const ChromiumTab&) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory could throw.
  ~ChromiumTab() override {
    --devtools_.open_tabs;
    devtools_.listeners.erase(session_);
    if (!context_.empty()) devtools_.tell("", "Target.disposeBrowserContext", {{"browserContextId", context_}});
  }

  Task<bool> load(const std::string& url) {
    Task<json> step = ask("", "Target.createBrowserContext", json::object());
    context_ = (co_await step).value("browserContextId", "");
    devtools_.tell("", "Browser.setDownloadBehavior", {{"behavior", "deny"}, {"browserContextId", context_}});
    Task<json> creating = ask("", "Target.createTarget", {{"url", "about:blank"}, {"browserContextId", context_}});
    target_ = (co_await creating).value("targetId", "");
    Task<json> attaching = ask("", "Target.attachToTarget", {{"targetId", target_}, {"flatten", true}});
    session_ = (co_await attaching).value("sessionId", "");
    devtools_.listeners[session_] = [this](const std::string& method, const json& event) { on_event(method, event); };
    for (const char* method : {"Inspector.enable", "Page.enable"}) devtools_.tell(session_, method, json::object());
    Task<json> intercepting = ask(session_, "Fetch.enable", json::object());
    co_await intercepting;
    Task<json> navigating = ask(session_, "Page.navigate", {{"url", url}});
    const std::string error = (co_await navigating).value("errorText", "");
    if (!error.empty()) throw SourceError("Chromium cannot show the page: " + error);
    co_return true;
  }

  Task<Snapshot> snapshot() override {
    const std::string expression =
        cat("[document.readyState, location.href, document.documentElement.outerHTML.slice(0, ", kReplyBytesMax + 1,
            ")].join('\\n').toWellFormed()");
    Task<json> evaluating = ask(session_, "Runtime.evaluate", {{"expression", expression}});
    json answer;
    try {
      answer = co_await evaluating;
    } catch (const SourceError& error) {
      // A script is loading another page.
      if (!contains(error.what(), "navigated") && !contains(error.what(), "context")) throw;
    }
    const json& value = answer["result"]["value"];
    const std::string_view text = value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : "";
    const std::size_t url_start = text.find('\n') + 1;
    const std::size_t html_start = text.find('\n', url_start) + 1;
    if (text.size() - html_start > kReplyBytesMax)
      throw SourceError(cat("the rendered page is larger than the limit of ", kReplyBytesMax / kMiB, " MiB"));
    Snapshot snapshot{std::string(trim(text.substr(url_start, html_start - url_start))),
                      std::string(text.substr(html_start)), text.starts_with("complete\n")};
    co_return snapshot;
  }

 private:
  Task<json> ask(const std::string& session, const char* method, json parameters) {
    if (has_crashed_) throw SourceError("the page crashed its tab");
    return devtools_.ask(session, method, std::move(parameters), deadline_);
  }

  void on_event(const std::string& method, const json& event) {
    if (method == "Fetch.requestPaused") on_request(event);
    if (method == "Page.javascriptDialogOpening")
      devtools_.tell(session_, "Page.handleJavaScriptDialog", {{"accept", false}});
    if (method != "Inspector.targetCrashed") return;
    has_crashed_ = true;
    devtools_.fail_commands(&session_, "the page crashed its tab");
  }

  void on_request(const json& event) {
    const std::string id = event.at("requestId");
    const auto answer = [&devtools = devtools_, session = session_, id](std::optional<http::Fetched> reply) {
      if (reply) return devtools.tell(session, "Fetch.fulfillRequest", fulfilment(id, *reply));
      devtools.tell(session, "Fetch.failRequest", {{"requestId", id}, {"errorReason", "Aborted"}});
    };
    const std::string type = event.at("resourceType");
    const json& request = event.at("request");
    PageCall call{
        .fetch = {.url = request.at("url"), .method = request.at("method"), .body = request.value("postData", "")},
        .is_navigation = type == "Document" && event.at("frameId") == target_};
    // Prices are read without styles, but some scripts wait for their style sheet.
    if (type == "Stylesheet") return answer(http::Fetched{.status = 200, .headers = {{"Content-Type", "text/css"}}});
    const bool is_needed = call.is_navigation || is_one_of(type, {"Script", "XHR", "Fetch"});
    if (!is_needed || !is_one_of(call.fetch.method, {"GET", "POST"})) return answer(std::nullopt);
    for (const auto& [name, value] : request.at("headers").items()) {
      if (!describes_transport(name)) call.fetch.headers.emplace_back(name, value.get<std::string>());
    }
    serve_(std::move(call), answer);
  }

  DevTools& devtools_;
  const Serve serve_;
  const TimePoint deadline_;
  std::string context_;
  std::string target_;
  std::string session_;
  bool has_crashed_ = false;
};

}  // namespace

Browser::Browser(EventLoop& loop) : loop_(loop), devtools_(std::make_unique<DevTools>(loop)) {}

Browser::~Browser() = default;

void Browser::warm_up() { std::ignore = devtools_->start(); }

Task<std::unique_ptr<Tab>> Browser::open(std::string url, Tab::Serve serve, TimePoint deadline) {
  while (devtools_->open_tabs >= kTabsMax) {
    if (Clock::now() >= deadline) throw SourceError("no tab came free within `timeout_ms`", Status::kOverloaded);
    co_await sleep_until(loop_, Clock::now() + kTabCheckInterval);
  }
  or_throw(devtools_->start());
  auto tab = std::make_unique<ChromiumTab>(*devtools_, std::move(serve), deadline);
  co_await tab->load(url);
  co_return std::unique_ptr<Tab>(std::move(tab));
}

}  // namespace pb::worker
