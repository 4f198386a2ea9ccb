#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "common/infra/base/encoding.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "services/cli/add/config_file.h"
#include "services/cli/add/discovery.h"
#include "services/cli/commands.h"
#include "services/cli/offer_table.h"
#include "services/cli/settings.h"
#include "services/cli/table.h"
#include "services/worker/fetch/redactor.h"

namespace pb::cli {
namespace {

using adding::Certainty;
using adding::Draft;
using adding::Trial;

constexpr std::size_t kOffersShownByAdd = 5;

struct NothingAdded : std::runtime_error {
  explicit NothingAdded(const std::string& why) : std::runtime_error(why + "; nothing was changed") {}
};

std::string ask_on_terminal(const std::string& question) {
  std::cout << printable(question) << std::flush;
  std::string answer;
  if (!std::getline(std::cin, answer)) {
    std::cout << '\n';
    throw NothingAdded("there was no answer");
  }
  return tidy(answer);
}

// A job in the background would be stopped by reading its terminal.
bool can_ask() {
  const pid_t foreground = tcgetpgrp(STDIN_FILENO);
  return isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1 && (foreground < 0 || foreground == getpgrp());
}

Draft given_settings(const AddFlags& flags) {
  Draft given;
  if (!flags.currency.empty() && !Currency::parse(flags.currency))
    throw UsageError("--currency must be an ISO 4217 code such as EUR");
  if (!flags.currency.empty()) given.set("currency", to_upper(flags.currency));
  for (const std::string_view setting : flags.settings) {
    const std::string_view key = trim(setting.substr(0, setting.find('=')));
    if (!contains(setting, "=") || !is_plain_name(key))
      throw UsageError("--set takes a setting and its value, such as shipping=4.95");
    if (is_one_of(key, {"kind", "preset", "source", "pages"}))
      throw UsageError(cat("--set cannot choose `", key, "`; write such a retailer into the file"));
    given.set_typed(key, trim(setting.substr(setting.find('=') + 1)));
  }
  return given;
}

// For the next command to type.
std::string shell_word(const std::string& text) {
  const bool is_plain =
      std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || contains("/._-", {&c, 1}); });
  return is_plain ? text : cat('\'', replace_all(text, "'", R"('\'')"), '\'');
}

// One run of `add`: it finds the settings, settles what is open with the user, shows the result and writes it.
class AddCommand {
 public:
  explicit AddCommand(const AddFlags& flags)
      : flags_(flags),
        file_(flags.config),
        lexicon_(load_lexicon(file_.settings())),
        tester_(lexicon_, given_settings(flags), file_.folder()),
        ask_(!flags.yes && can_ask() ? adding::Ask(ask_on_terminal) : adding::Ask()) {}

  int run() {
    if (!flags_.name.empty() && !is_plain_name(flags_.name))
      throw UsageError("--name takes at most 64 letters, digits, '-', '_' and '.'; --set label=... takes any text");
    const auto target = adding::read_target(flags_.target);
    if (!target) throw UsageError(target.error().message);
    Trial trial = target->file.empty() ? read_address(*target) : read_list(target->file);

    const std::string twin = file_.retailer_like(tester_.load(trial.draft));
    if (!twin.empty() && (flags_.name.empty() || flags_.name == twin)) {
      say(cat(flags_.config, " has it already, as ", twin, ", so nothing was changed. --name adds it once more."));
      if (file_.is_disabled(twin)) say("It is switched off. Remove its `enabled = false` to have it searched.");
      return kDone;
    }
    if (file_.has_retailer(flags_.name))
      throw UsageError(cat(flags_.config, " has another retailer named ", flags_.name, "; choose another --name"));
    if (!twin.empty()) trial.remarks.push_back(cat("The retailer ", twin, " reads the same source."));

    say(cat("It is ", trial.description, '.'));
    settle_encoding(trial);
    settle_currency(trial);
    settle_decimal_mark(trial);
    if (trial.run.reading.notes.offer_count == 0) fail(trial.why_nothing());
    if (!site_name_.empty() && !trial.draft.has("label")) trial.draft.set("label", site_name_);
    show_offers(trial);
    write(trial, flags_.name.empty() ? file_.free_name(adding::name_for(source_, site_name_)) : flags_.name);
    return kDone;
  }

 private:
  std::string shown(const std::string& line) const { return printable(redactor_.message(line)); }
  void say(const std::string& line) const { std::cout << shown(line) << '\n' << std::flush; }

  // A source's advice to "set `locale`" is followed with --set here.
  [[noreturn]] void fail(const std::string& why) const {
    const bool names_setting = contains(why, "set `") || contains(why, "`fields");
    throw NothingAdded(cat(shown(why), names_setting ? " (with --set NAME=VALUE)" : ""));
  }

  Trial read_list(const std::string& file) {
    source_ = file;
    // A list beside the configuration can be moved with it.
    const std::filesystem::path path = std::filesystem::weakly_canonical(std::filesystem::path(file).parent_path()) /
                                       std::filesystem::path(file).filename();
    const std::filesystem::path relative = path.lexically_relative(std::filesystem::weakly_canonical(file_.folder()));
    const std::string source = *relative.begin() == ".." ? path : relative;
    Trial trial{"a price list", Draft().set("kind", "feed").set("source", source), adding::Sample::of_file(file)};
    tester_.run_for_currency(trial, {});
    if (!trial.has_products() && !trial.wants("encoding"))
      fail("it cannot be read as a price list: " + trial.why_nothing());
    return trial;
  }

  Trial read_address(const adding::Target& target) {
    const config::Retailer access = tester_.load_access(Draft().set("kind", "feed").set_typed("source", target.url));
    source_ = std::get<config::FeedSettings>(access.source).source;
    redactor_ = worker::Redactor(access.secrets);
    say(cat("Looking at ", source_));
    adding::Discovery discovery = adding::discover(target, flags_.query, tester_, ask_);
    site_name_ = discovery.site_name;
    if (discovery.found) return std::move(*discovery.found);
    std::cerr << "Tried:\n";
    for (const std::string& attempt : discovery.tried) std::cerr << "  " << shown(attempt) << '\n';
    if (discovery.needs_query) std::cerr << "If the shop's search works, name something that it sells with --query.\n";
    throw NothingAdded("no offers could be read from this address");
  }

  // Asks until the setting can be read, and tries it.
  void ask_for(Trial& trial, std::string_view setting, const std::string& question, const std::string& usual,
               const std::function<std::string(const std::string&)>& value_for) const {
    while (true) {
      const std::string answer = ask_(cat(shown(question), usual.empty() ? " " : cat(" [", usual, "] ")));
      const std::string value = value_for(answer.empty() ? usual : answer);
      if (value.empty()) continue;
      trial.draft.set(setting, value);
      return;
    }
  }

  void settle_encoding(Trial& trial) const {
    if (!trial.wants("encoding")) return;
    if (!ask_) fail(trial.why_nothing());
    ask_for(trial, "encoding", "The file is not in UTF-8. Which encoding does it have?", "windows-1252",
            [](const std::string& name) { return is_known_encoding(name) ? name : ""; });
    trial.certainty = Certainty::kKnown;
    tester_.run_for_currency(trial, {});
  }

  void settle_currency(Trial& trial) const {
    if (trial.certainty == Certainty::kKnown) return;
    const std::optional<Currency> usual = trial.currency ? trial.currency : file_.settings().search.currency;
    const std::string code = usual ? std::string(usual->code()) : "";
    if (!ask_ && trial.certainty == Certainty::kUnknown)
      throw NothingAdded(
          cat("its prices do not say which currency they are in; name it, as in --currency ", usual ? code : "EUR"));
    if (!ask_) {
      trial.remarks.push_back(
          cat("Its prices could be in more than one currency. If ", code, " is wrong, change `currency`."));
      return;
    }
    ask_for(trial, "currency", "Which currency are its prices in? Give a code such as EUR.", code,
            [](const std::string& answer) { return Currency::parse(answer) ? to_upper(answer) : ""; });
    tester_.run(trial);
  }

  void settle_decimal_mark(Trial& trial) const {
    const auto guessed = std::ranges::find_if(trial.run.offers, &Offer::price_guessed);
    if ((guessed == trial.run.offers.end() && !trial.wants("locale")) || trial.draft.has("locale")) return;
    if (!ask_) {
      if (guessed != trial.run.offers.end())
        trial.remarks.emplace_back("A price such as 1.299 was read as 1299. If it has three decimals, set `locale`.");
      return;
    }
    ask_for(trial, "locale",
            "A price such as 1.299 can be read in two ways. Is the decimal mark a (p)oint or a (c)omma?", "",
            [](const std::string& answer) {
              if (is_one_of(to_lower(answer), {".", "p", "point"})) return "en-US";
              return is_one_of(to_lower(answer), {",", "c", "comma"}) ? "de-DE" : "";
            });
    tester_.run(trial);
  }

  void show_offers(const Trial& trial) const {
    const worker::Notes& notes = trial.run.reading.notes;
    const auto offers = std::span(trial.run.offers).first(std::min(trial.run.offers.size(), kOffersShownByAdd));
    const bool is_list = trial.draft.has("source");
    say(cat(is_list || trial.query.empty() ? "It gave " : cat("A search for ", quote(trial.query), " gave "),
            notes.offer_count, notes.offer_count == 1 ? " offer" : " offers",
            !is_list && trial.run.reading.truncated ? " on its first page" : "",
            notes.format.empty() ? "" : ", read as ", notes.format, ':'));
    std::cout << '\n' << offers_text(offers, trial.run.reading.observed_at, lexicon_) << '\n';
    if (notes.rejected.count > 0) say(notes.summary_of_rejections());
    if (notes.cut_off) say("The file ends in the middle of a row.");
    for (const worker::UnreadColumn& column : notes.unread)
      say(cat("The column ", quote(column.name), " is not read, but may change the price; `", column.setting,
              "` would read it."));
    for (const std::string& remark : trial.remarks) say(remark);
  }

  void write(const Trial& trial, const std::string& name) const {
    const config::Retailer retailer = tester_.load(trial.draft);
    std::vector<Currency> currencies = adding::currencies_of(trial.run.offers);
    if (trial.currency && !currencies.empty() && !has(currencies, *trial.currency))
      say(cat("Its prices are in ", currencies.front().code(),
              ", and stay so; `currency` is for those that name none."));
    if (trial.currency) currencies.push_back(*trial.currency);
    const worker::Redactor hider(retailer.secrets);
    const std::string table = trial.draft.table(name);
    const bool holds_secret = hider.finds_credential_in(table);
    for (const std::string_view line : split(table, '\n'))
      std::cout << printable(hider.message(std::string(line))) << '\n';
    if (ask_) {
      const std::string answer = to_lower(ask_(cat("Add this to ", flags_.config, "? [Y/n] ")));
      if (!is_one_of(answer, {"", "y", "yes"})) throw NothingAdded("it was not confirmed");
    }

    const bool needs_rates = file_.lacks_rates_for(currencies);
    if (const auto written = file_.append({table, needs_rates, holds_secret}); !written)
      throw NothingAdded(written.error().message);
    say(cat("Added ", name, " to ", flags_.config, file_.exists() ? "." : ", which is new."));
    if (needs_rates) {
      say("Currencies may now meet, so `search.rates` names the European Central Bank's rates. For a currency that it "
          "does not list, set `search.extra_rates`.");
    }
    if (holds_secret && file_.is_readable_by_all())
      say("The file now holds a secret, and every user can read it. Restrict it, or write ${NAME} for the secret.");
    if (!retailer.terms.shipping && retailer.terms.shipping_by_country.empty() &&
        trial.run.offers.front().shipping.empty())
      say(R"(Its shipping is not known. To have it counted, add a line such as shipping = "4.95".)");
    const std::string word =
        trial.query.size() > 2 ? trial.query : adding::search_word_in(trial.run.offers.front().title);
    const std::string config = flags_.config == AddFlags().config ? "" : " --config " + shell_word(flags_.config);
    say(cat("A running service takes it up by itself; else start one with: pricebuster up", config));
    if (!word.empty()) say(cat("Then: pricebuster search ", shell_word(word)));
  }

  const AddFlags& flags_;
  const adding::ConfigFile file_;
  const matching::Lexicon lexicon_;
  const adding::Tester tester_;
  const adding::Ask ask_;
  worker::Redactor redactor_{config::Secrets()};
  // The file's path, or the address.
  std::string source_;
  std::string site_name_;
};

}  // namespace

int run_add(const AddFlags& flags) {
  std::signal(SIGPIPE, SIG_IGN);
  return AddCommand(flags).run();
}

}  // namespace pb::cli
