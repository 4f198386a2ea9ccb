#include <iostream>

#include "common/infra/base/text.h"
#include "common/infra/http/url.h"
#include "common/infra/json/json.h"
#include "common/infra/json/writer.h"
#include "services/cli/api_client.h"
#include "services/cli/commands.h"
#include "services/cli/table.h"

namespace pb::cli {
namespace {

// `rest` follows /v1/watches.
std::string watch_reply(const WatchFlags& flags, std::string_view method, std::string_view rest,
                        std::string body = {}) {
  http::Fetch fetch = api_request(flags.url, flags.api_key, cat("/v1/watches", rest), {});
  fetch.method = method;
  fetch.body = std::move(body);
  fetch.headers.emplace_back("Content-Type", "application/json");
  // Only a sink takes a reply as large as a long list or history.
  std::string reply;
  fetch.sink = [&](std::string_view piece) { return reply += piece, true; };
  reply += fetch_body(std::move(fetch));
  return reply;
}

json::Document watch_document(std::string_view body) {
  auto document = json::parse(body);
  if (!document) throw std::runtime_error("the answer is no JSON; is --url a Price Buster front end?");
  return std::move(*document);
}

std::string path_of_watch(const WatchFlags& flags, std::string_view rest = {}) {
  return cat('/', http::percent_encode(flags.id), rest);
}

std::string watch_money(json::Value money) {
  return money.present() ? cat(money["amount"].text(), ' ', money["currency"].text()) : "";
}

std::string watch_time(json::Value time) { return replace_all(time.text().substr(0, 16), "T", " "); }

std::string watch_rules(json::Value rules) {
  std::vector<std::string> parts;
  if (rules["below"].present()) parts.push_back(cat("below ", rules["below"].text()));
  if (rules["drop_percent"].present()) parts.push_back(cat("drop of ", rules["drop_percent"].text(), '%'));
  if (rules["lowest_in_days"].present()) parts.push_back(cat("lowest in ", rules["lowest_in_days"].text(), " days"));
  if (rules["back_in_stock"].is_true()) parts.emplace_back("back in stock");
  return join(parts, ", ");
}

// The reply is one watch, or the list of them.
int print_watches(const WatchFlags& flags, const std::string& reply) {
  if (flags.json) return std::cout << reply << '\n', kDone;
  Table table(
      {{"ID"}, {"Name", false, 40}, {"Best", true}, {"At"}, {"Alert"}, {"Checked (UTC)"}, {"Note", false, 100}});
  const auto add = [&](json::Value watch) {
    table.add({std::string(watch["id"].text()), std::string(watch["name"].text()), watch_money(watch["best"]["total"]),
               std::string(watch["best"]["retailer"].text()), watch_rules(watch["alert"]),
               watch_time(watch["checked_at"]),
               std::string(watch["paused"].is_true() ? "paused" : watch["problem"].text())});
  };
  const json::Document document = watch_document(reply);
  if (document.root()["id"].present()) add(document.root());
  for (const json::Value watch : document.root()["watches"]) add(watch);
  const std::string text = table.render();
  std::cout << (text.empty() ? "There are no watches.\n" : text);
  return kDone;
}

std::string definition_from(const WatchFlags& flags) {
  std::vector<std::string> words;
  std::vector<std::string> pages;
  for (const std::string& word : flags.words) (http::is_web_url(word) ? pages : words).push_back(word);
  json::Writer out;
  out.begin_object().text_if_any("name", flags.name).key("urls").texts(pages).key("channels").texts(flags.channels);
  out.text_if_any("every_s", flags.every_s).key("search").begin_object().text_if_any("q", join(words, " "));
  for (const auto& [name, value] : flags.parameters) out.text_if_any(name, value);
  out.end_object().key("alert").begin_object().text_if_any("below", flags.below);
  out.text_if_any("drop_percent", flags.drop_percent).text_if_any("lowest_in_days", flags.lowest_in_days);
  return out.flag_if_set("back_in_stock", flags.back_in_stock).end_object().end_object().take();
}

}  // namespace

int run_watch_add(const WatchFlags& flags) {
  return print_watches(flags, watch_reply(flags, "POST", "", definition_from(flags)));
}

int run_watch_list(const WatchFlags& flags) { return print_watches(flags, watch_reply(flags, "GET", "")); }

int run_watch_check(const WatchFlags& flags) {
  return print_watches(flags, watch_reply(flags, "POST", path_of_watch(flags, "/check")));
}

int run_watch_remove(const WatchFlags& flags) {
  watch_reply(flags, "DELETE", path_of_watch(flags));
  std::cout << "Removed the watch " << printable(flags.id) << " and its history.\n";
  return kDone;
}

int run_watch_history(const WatchFlags& flags) {
  const auto fetch_page = [&](std::string_view more) {
    const std::string query = cat("/history?since=", http::percent_encode(flags.since), more);
    return watch_reply(flags, "GET", path_of_watch(flags, query));
  };
  if (flags.csv) return std::cout << fetch_page("&format=csv"), kDone;
  Table table({{"Point", true}, {"Time (UTC)"}, {"Retailer"}, {"Offer", false, 30}, {"State"}, {"Total", true}});
  for (std::string after = "0"; !after.empty();) {
    const std::string reply = fetch_page("&after=" + after);
    const json::Document page = watch_document(reply);
    after = page.root()["next_after"].text();
    if (flags.json) std::cout << reply << '\n';
    for (const json::Value point : flags.json ? json::Value() : page.root()["points"]) {
      table.add({std::string(point["id"].text()), watch_time(point["observed_at"]),
                 std::string(point["retailer"].text()), std::string(point["offer_id"].text()),
                 std::string(point["state"].text()), watch_money(point["total"])});
    }
  }
  const std::string text = table.render();
  std::cout << (text.empty() && !flags.json ? "There are no points yet.\n" : text);
  return kDone;
}

}  // namespace pb::cli
