#include <CLI/CLI.hpp>

#include <algorithm>
#include <functional>
#include <iostream>

#include "common/config/node.h"
#include "common/infra/tables/xls_helper.h"
#include "services/cli/basket.h"
#include "services/cli/commands.h"
#include "services/cli/table.h"
#include "services/lib/basket/solver_process.h"

namespace pb::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "pricebuster " PB_VERSION);
    app_.require_subcommand(1);
    app_.footer("Example:\n  pricebuster init && pricebuster up");
    add_services();
    add_search();
    add_compare();
    add_basket();
    add_add();
    add_check();
    add_watch();
    add_helpers();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? kDone : kWrongUsage;
    }
    return chosen_();
  }

 private:
  CLI::App& command(const char* name, const char* summary, const std::string& example, std::function<int()> action) {
    return *app_.add_subcommand(name, summary)
                ->footer("Example:\n  pricebuster " + example)
                ->callback([this, action = std::move(action)] { chosen_ = action; });
  }

  static void add_config(CLI::App& command, std::string& path) {
    command.add_option("-c,--config", path, "The configuration file")
        ->envname("PRICEBUSTER_CONFIG")
        ->capture_default_str();
  }

  CLI::App& service(const char* name, const char* summary, const std::string& example,
                    int (*action)(const ServiceFlags&)) {
    CLI::App& added = command(name, summary, example, [this, action] { return action(service_); });
    add_config(added, service_.config);
    added.add_option("--broker", service_.brokers, "In place of broker.endpoints")
        ->envname("PRICEBUSTER_BROKERS")
        ->delimiter(',');
    added.add_option("--keys", service_.keys, "In place of broker.keys")->envname("PRICEBUSTER_KEYS");
    return added;
  }

  void add_services() {
    CLI::App& up = service("up", "Run broker, front end and workers on this machine",
                           "up --config prices.toml --workers 2", run_up);
    up.add_option("--workers", service_.workers, "Worker processes per retailer")
        ->check(CLI::Range(0, 1000))
        ->capture_default_str();
    CLI::App& frontend = service("frontend", "Run the HTTP front end", "frontend --config prices.toml", run_frontend);
    for (CLI::App* app : {&up, &frontend}) app->add_option("--listen", service_.listen, "In place of frontend.listen");

    CLI::App& broker = service("broker", "Run a broker", "broker --config prices.toml --index 0", run_broker);
    broker.add_option("--index", service_.index, "Which of broker.endpoints this is, from 0");
    broker.add_option("--listen", service_.listen, "In place of broker.listen");
    CLI::App& worker =
        service("worker", "Run one worker process", "worker --config prices.toml --retailer acme", run_worker);
    worker.add_option("--retailer", service_.retailers, "A retailer to serve; all if none is named")->delimiter(',');
    CLI::App& watcher =
        service("watcher", "Check watches and send their alerts", "watcher --config prices.toml", run_watcher);
    watcher.add_flag("--may-idle", service_.may_idle, "Without a [store], do nothing in place of failing");
    // An empty group hides an option from --help.
    worker.add_option("--group", service_.group)->group("");
    for (CLI::App* app : {&frontend, &broker, &worker, &watcher})
      app->add_flag("--supervised", service_.supervised)->group("");
    for (CLI::App* app : {&up, &frontend, &broker, &worker, &watcher}) {
      app->add_option("--admin-listen", service_.admin_listen,
                      "Serve /healthz and /metrics here, such as 127.0.0.1:9100");
    }
    up.get_option("--admin-listen")->envname("PRICEBUSTER_ADMIN_LISTEN");
  }

  void add_search() {
    CLI::App& search = command("search", "Ask a running front end", "search orbit x2 --quantity 2 --currency EUR",
                               [this] { return run_search(search_); });
    search.add_option("query", search_.words, "Words, or a barcode");
    search.add_option("--url", search_.url, "The front end")->envname("PRICEBUSTER_URL")->capture_default_str();
    search.add_option("--api-key", search_.api_key, "If the front end needs one")->envname("PRICEBUSTER_API_KEY");
    search.add_flag("--json", search_.json, "Print the API's JSON")
        ->excludes(search.add_flag("--csv", search_.csv, "Print CSV"));
    search.add_flag("--sums", search_.view.all_sums, "Show the sum of every offer");
    search.add_flag("--products", search_.view.products, "List products, in place of their offers");
    search.add_flag("--others", search_.view.all_others, "List more of the offers set aside");
    search.add_flag_callback(
        "--exact", [this] { search_.parameters.emplace_back("exact", "true"); }, "Only the very product described");
    const http::Pairs parameters = {{"gtin", "A barcode or ISBN"},
                                    {"mpn", "The maker's part number"},
                                    {"brand", "The maker"},
                                    {"quantity", "Units wanted"},
                                    {"currency", "Of the totals, such as EUR"},
                                    {"country", "To deliver to, such as DE"},
                                    {"condition", "new, used, refurbished or any"},
                                    {"prices", "gross, or net of tax"},
                                    {"shipping", "counted, or ignored to compare the goods alone"},
                                    {"contents", "What one unit holds, such as \"500 g\""},
                                    {"exclude", "Words that a title must not have, separated by commas"},
                                    {"brands", "Only these brands, separated by commas"},
                                    {"category", "Words that the category must have"},
                                    {"min_total", "The least total wanted"},
                                    {"max_total", "The highest total wanted"},
                                    {"sort", "total or measure_price"},
                                    {"measure", "The unit to sort by: kg, l, m or piece"},
                                    {"retailers", "Ask only these, separated by commas"},
                                    {"exclude_caveats", "Set aside offers with these caveats"},
                                    {"deadline_ms", "Answer within this time"},
                                    {"max_age_s", "Take no cached reply that is older"},
                                    {"limit", "Rows to list"},
                                    {"offset", "Rows to skip"}};
    add_parameters(search, parameters, search_.parameters);
  }

  // A flag for each parameter of the API, spelled with hyphens or as there.
  static void add_parameters(CLI::App& command, const http::Pairs& helps, http::Pairs& given) {
    for (const auto& [parameter, help] : helps) {
      std::string flags = "--" + parameter;
      std::ranges::replace(flags, '_', '-');
      if (flags != "--" + parameter) flags += ",--" + parameter;
      command.add_option_function<std::string>(
          flags, [&given, name = parameter](const std::string& value) { given.emplace_back(name, value); }, help);
    }
  }

  void add_compare() {
    CLI::App& compare =
        command("compare", "Report where rivals undercut your own catalogue",
                "compare products.csv --out report.xlsx --except my-shop", [this] { return run_compare(compare_); });
    compare.add_option("file", compare_.catalogue, "Your products, as any feed")->required()->check(CLI::ExistingFile);
    compare.add_option("--out", compare_.report, "The report, ending in .csv or .xlsx")->required();
    compare.add_option("--url", compare_.url, "The front end")->envname("PRICEBUSTER_URL")->capture_default_str();
    compare.add_option("--api-key", compare_.api_key, "If the front end needs one")->envname("PRICEBUSTER_API_KEY");
    compare.add_option("--currency", compare_.currency, "Of the prices in your file that name none");
    compare.add_option("--except", compare_.left_out, "A retailer that is no rival")
        ->delimiter(',')
        ->allow_extra_args(false);
    compare.add_option("--decisions", compare_.decisions, "An earlier report, with accept or reject typed in")
        ->check(CLI::ExistingFile);
  }

  void add_basket() {
    CLI::App& basket =
        command("basket", "Find the cheapest way to order a whole list",
                "basket parts.csv --max-retailers 2 --out orders", [this] { return run_basket(basket_); });
    basket.add_option("file", basket_.file, "Text, CSV, a workbook or a saved list; - for standard input")->required();
    basket.add_option("--url", basket_.url, "The front end")->envname("PRICEBUSTER_URL")->capture_default_str();
    basket.add_option("--api-key", basket_.api_key, "If the front end needs one")->envname("PRICEBUSTER_API_KEY");
    basket.add_flag("--json", basket_.json, "Print the API's JSON");
    basket.add_option("--out", basket_.out, "A folder for a CSV file of each order, and the list as understood");
    add_parameters(basket,
                   {{"max_retailers", "Order from no more than so many"},
                    {"currency", "Of the totals, such as EUR"},
                    {"country", "To deliver to, such as DE"},
                    {"condition", "new, used, refurbished or any"},
                    {"prices", "gross, or net of tax"},
                    {"retailers", "Ask only these, separated by commas"},
                    {"exclude_caveats", "Set aside offers with these caveats"},
                    {"deadline_ms", "Answer within this time, and use it to look for a cheaper plan"},
                    {"max_age_s", "Take no cached reply that is older"}},
                   basket_.parameters);
  }

  void add_add() {
    CLI::App& add = command("add", "Add a retailer from its address or its price list", "add https://shop.example",
                            [this] { return run_add(add_); });
    add.add_option("source", add_.target, "A shop, any of its pages, or a price list as a file or an address")
        ->required();
    add_config(add, add_.config);
    add.add_option("--name", add_.name, "Its name in the file; by default that of the site or the list");
    add.add_option("--currency", add_.currency, "Of prices that name none, or only as $ or kr");
    add.add_option("--query", add_.query, "Something that the shop sells, to try its search with");
    add.add_option("--set", add_.settings, "A further setting, such as shipping=4.95")->allow_extra_args(false);
    add.add_flag("-y,--yes", add_.yes, "Ask nothing, as without a terminal");
  }

  void add_check() {
    CLI::App& check =
        command("check", "Run one retailer alone and show what it reads",
                "check --config prices.toml acme --query \"orbit x2\"", [this] { return run_check(check_); });
    add_config(check, check_.config);
    check.add_option("retailer", check_.retailer, "Its name in the file")->required();
    check.add_option("--query", check_.query.q, "Words to search for; without them a feed lists everything");
    check.add_option("--gtin", check_.query.gtin, "A barcode to search for");
    check.add_option("--mpn", check_.query.mpn, "A part number to search for");
    check.add_option("--link", check_.query.url, "A product's page, for a retailer of the kind links");
    check.add_option("--sample", check_.sample, "A file that stands in for the network's reply")
        ->check(CLI::ExistingFile);
    check.add_flag("--all", check_.all, "List every offer, and not only the first 20");
    check.add_flag("--json", check_.json, "Print JSON");
  }

  void add_watch() {
    CLI::App& group = *app_.add_subcommand("watch", "Follow prices at a running front end")->require_subcommand(1);
    group.footer("Example:\n  pricebuster watch add orbit x2 --below 250 --channel phone");
    const auto part = [&](const char* name, const char* summary, int (*action)(const WatchFlags&)) -> CLI::App& {
      CLI::App& added = *group.add_subcommand(name, summary);
      added.callback([this, action] { chosen_ = [this, action] { return action(watch_); }; });
      added.add_option("--url", watch_.url, "The front end")->envname("PRICEBUSTER_URL")->capture_default_str();
      added.add_option("--api-key", watch_.api_key, "If the front end needs one")->envname("PRICEBUSTER_API_KEY");
      return added;
    };
    CLI::App& add = part("add", "Watch a search, or product pages", run_watch_add);
    CLI::App& list = part("list", "List the watches with their best prices", run_watch_list);
    CLI::App& history = part("history", "Show a watch's prices over time", run_watch_history);
    CLI::App& check = part("check", "Check a watch now", run_watch_check);
    CLI::App& remove = part("remove", "Remove a watch and its history", run_watch_remove);
    for (CLI::App* app : {&history, &check, &remove})
      app->add_option("id", watch_.id, "As `list` shows it")->required();
    for (CLI::App* app : {&add, &list, &history, &check}) app->add_flag("--json", watch_.json, "Print the API's JSON");
    history.add_flag("--csv", watch_.csv, "Print CSV")->excludes("--json");
    history.add_option("--since", watch_.since, "A date or time, such as 2027-01-05");
    add.add_option("query", watch_.words, "Words, a barcode, or the addresses of product pages");
    add.add_option("--name", watch_.name, "By default the query");
    add.add_option("--below", watch_.below, "Alert when the best total is under this amount");
    add.add_option("--drop-percent", watch_.drop_percent, "Alert when it falls by so much");
    add.add_option("--lowest-in-days", watch_.lowest_in_days, "Alert when it is the lowest in so many days");
    add.add_flag("--back-in-stock", watch_.back_in_stock, "Alert when it can be bought again");
    add.add_option("--channel", watch_.channels, "Where alerts go")->delimiter(',')->allow_extra_args(false);
    add.add_option("--every-s", watch_.every_s, "Seconds between checks; by default six hours");
    for (const std::string name :
         {"gtin", "mpn", "brand", "quantity", "currency", "country", "condition", "retailers", "exclude"}) {
      add.add_option_function<std::string>(
          "--" + name, [this, name](const std::string& value) { watch_.parameters.emplace_back(name, value); },
          "As for `search`");
    }
  }

  void add_helpers() {
    command("init", "Write a starter configuration and price list", "init my-prices", [this] {
      return run_init(argument_.empty() ? "." : argument_);
    }).add_option("folder", argument_, "Where to write them; by default here");
    command("keygen", "Make the CURVE keys that a folder lacks", "keygen keys", [this] {
      return run_keygen(argument_.empty() ? "keys" : argument_);
    }).add_option("folder", argument_, "By default keys");
    command("preset", "List the presets, or print one to adapt", "preset woocommerce", [this] {
      return run_preset(argument_);
    }).add_option("name", argument_, "The preset to print");
    command("probe", "Exit 0 if a URL answers 200, for health checks", "probe http://127.0.0.1:8080/readyz",
            [this] { return run_probe(argument_); })
        .add_option("url", argument_)
        ->required();
    CLI::App& shop = command("demo-shop", "Serve the demo's invented shops", "demo-shop deploy/demo/shops",
                             [this] { return run_demo_shop(argument_, shop_listen_, shop_links_); });
    shop.add_option("folder", argument_, "One JSON file per shop")->required()->check(CLI::ExistingDirectory);
    shop.add_option("--listen", shop_listen_)->capture_default_str();
    shop.add_option("--links", shop_links_, "The address at which a browser reaches it, if that is another");
    // The program starts these itself, so the help leaves them out.
    command(basket::kSolverCommand, "", "", basket::serve_solver).group("");
    command(tables::kXlsCommand, "", "", tables::serve_xls).group("");
  }

  CLI::App app_{"Asks every retailer at once where a product is cheapest, and answers by a deadline.", "pricebuster"};
  std::function<int()> chosen_;
  ServiceFlags service_;
  SearchFlags search_;
  CompareFlags compare_;
  BasketFlags basket_;
  AddFlags add_;
  CheckFlags check_;
  WatchFlags watch_;
  std::string argument_;
  std::string shop_links_;
  std::string shop_listen_ = "127.0.0.1:8090";
};

int report(const std::exception& error, int status) {
  std::cerr << "pricebuster: " << printable(error.what()) << '\n';
  return status;
}

}  // namespace
}  // namespace pb::cli

int main(int argc, char** argv) {
  using namespace pb::cli;
  try {
    return CommandLine().run(argc, argv);
  } catch (const pb::config::ConfigError& error) {
    return report(error, kWrongUsage);
  } catch (const UsageError& error) {
    return report(error, kWrongUsage);
  } catch (const std::exception& error) {
    return report(error, kFailed);
  }
}
