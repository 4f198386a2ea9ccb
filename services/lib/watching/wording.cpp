#include "services/lib/watching/wording.h"

#include "common/infra/base/hash.h"
#include "services/lib/search/offer_json.h"

namespace pb::watching {
namespace {

using alerting::AlertType;

std::string new_alert_id() { return "msg_" + unique_id(); }

// Begins the alert's `data`.
store::Alert blank_alert(const store::Watch& watch, AlertType type, UtcTime now, json::Writer& data) {
  data.begin_object().key("watch").begin_object().key("id").text(watch.id);
  data.key("name").text(watch.definition.name).end_object();
  return {.id = new_alert_id(),
          .owner = watch.owner,
          .watch_id = watch.id,
          .type = std::string(alerting::kAlertTypeNames[type]),
          .created_at = now};
}

std::string occasion(AlertType type, const alerting::Rules& rules, Currency currency) {
  if (type == AlertType::kBelow) return "under your target of " + Money{rules.below.value(), currency}.to_string();
  if (type == AlertType::kDrop) return cat("down by ", rules.drop_percent.value().to_string(), "% or more");
  if (type == AlertType::kLowest) return cat("at its lowest in ", rules.lowest_in_days.value(), " days");
  return "back in stock";
}

// What the total does and does not cover.
std::string terms_of_total(const ranking::Entry& entry, const alerting::Sighting& offer, Currency currency) {
  const bool lacks_shipping = entry.has(Caveat::kShippingUnknown);
  if (offer.assumed.is_zero()) return lacks_shipping ? " plus shipping, which is not stated" : " delivered";
  return cat(" plus about ", Money{offer.assumed, currency}.to_string(), " for ",
             !lacks_shipping     ? "tax"
             : entry.assumed_tax ? "shipping and tax"
                                 : "shipping");
}

}  // namespace

store::Alert offer_alert(const store::Watch& watch, const alerting::Alert& decided, const ranking::Entry& entry,
                         const ranking::Ranking& ranking, UtcTime now) {
  json::Writer data;
  store::Alert alert = blank_alert(watch, decided.type, now, data);
  const Currency currency = ranking.currency;
  search::write_entry(data.key("offer"), entry, ranking);
  search::write_money(data, "previous", decided.previous, currency);
  alert.data = data.end_object().take();

  const std::string total = Money{decided.about.offer.total.value(), currency}.to_string();
  const std::string why = occasion(decided.type, watch.definition.alert, currency);
  const std::string& where = decided.about.retailer;
  alert.title = cat(watch.definition.name, decided.type == AlertType::kBackInStock ? " is back in stock" : "", ": ",
                    total, " at ", where);
  alert.link = tidy(entry.offer->url);
  alert.message = cat(tidy(entry.offer->title), " is ", why, ".\nAt ", where, " it costs ", total,
                      terms_of_total(entry, decided.about.offer, currency), '.');
  if (decided.previous)
    alert.message += cat(" The best price was ", Money{*decided.previous, currency}.to_string(), '.');
  if (!alert.link.empty()) alert.message += '\n' + alert.link;
  return alert;
}

store::Alert source_alert(const store::Watch& watch, AlertType type, const alerting::SourceReading& source,
                          UtcTime now) {
  json::Writer data;
  store::Alert alert = blank_alert(watch, type, now, data);
  if (source.source != source.retailer) alert.link = source.source;
  data.key("offer").null().key("previous").null().key("retailer").text(source.retailer).text_if_any("url", alert.link);
  alert.data = data.text_if_any("detail", source.detail).end_object().take();
  if (type == AlertType::kBroken) {
    alert.title = source.source + " cannot be read";
    alert.message = cat(source.source, " has failed ", alerting::kFailuresToBreak, " checks in a row: ", source.detail,
                        "\nIts prices are not watched until it works again.");
  } else {
    alert.title = source.source + " works again";
    alert.message = cat(source.source, " can be read again, and its prices are watched.");
  }
  return alert;
}

store::Alert test_alert(std::string_view channel, UtcTime now) {
  return {.id = new_alert_id(),
          .type = "test",
          .created_at = now,
          .title = "A test from Price Buster",
          .message = cat("The channel ", channel, " works."),
          .data = R"({"watch":null,"offer":null,"previous":null})"};
}

}  // namespace pb::watching
