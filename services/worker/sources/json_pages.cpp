#include "services/worker/sources/json_pages.h"

#include "common/infra/base/encoding.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/xml/xml.h"
#include "services/worker/fetch/shop_client.h"
#include "services/worker/page/page.h"
#include "services/worker/reading/json_item.h"
#include "services/worker/sources/price_tiers.h"

namespace pb::worker {
namespace {

using json::Type;
using json::Value;

bool lists_objects(Value value) {
  return value.is(Type::kArray) && (value.empty() || (*value.begin()).is(Type::kObject));
}

// An object is one item, unless it holds nothing but items under their keys.
bool is_one_item(Value value) {
  if (!value.is(Type::kObject)) return false;
  bool has_plain_member = false;
  for (const Value member : value) has_plain_member = has_plain_member || !member.is(Type::kObject);
  return has_plain_member;
}

[[noreturn]] void throw_unreadable(const http::Fetched& reply, const Error& error) {
  if (trim(reply.body).starts_with('<') && is_valid_utf8(reply.body) && is_challenge(reply.body)) {
    throw SourceError("the shop answered with a challenge page", Status::kBlocked);
  }
  throw SourceError(is_success(reply) ? "the reply cannot be read: " + error.message : cat("HTTP ", reply.status));
}

// "Tin Mug" and "Blue" give "Tin Mug Blue".
void add_product_title(std::string& variant_title, const std::string& product_title) {
  if (variant_title == "Default Title") variant_title.clear();
  if (!contains(variant_title, product_title)) variant_title = cat(product_title, ' ', variant_title);
}

}  // namespace

JsonPages::JsonPages(const config::Retailer& retailer, std::string base_url, OfferSink sink)
    : retailer_(retailer),
      settings_(std::get<config::JsonSettings>(retailer.source)),
      offers_(retailer, std::move(base_url), std::move(sink)) {
  offers_.notes().format = "JSON";
}

std::string JsonPages::complaint_in(Value reply) const {
  if (settings_.error) return evaluate(*settings_.error, JsonItem(reply, reply)).text;
  for (const std::string_view pointer : {"/error/message", "/error", "/errors/0/message", "/errors/0"}) {
    if (const Value message = reply.at(pointer); message.is(Type::kString)) return std::string(message.text());
  }
  return {};
}

Value JsonPages::find_items(Value reply) const {
  if (retailer_.items) return reply.at(*retailer_.items);
  if (reply.is(Type::kArray)) return reply;
  Value found;
  for (const Value member : reply) {
    if (!lists_objects(member) || is_one_of(member.key(), {"errors", "warnings"})) continue;
    if (!found.empty() && !member.empty()) throw SourceError("the reply has several lists; point to one with `items`");
    if (found.empty()) found = member;
  }
  return found;
}

JsonPages::Page JsonPages::add(const http::Fetched& reply, TreeReader& tree) {
  throw_if_throttled(reply);
  if (reply.status == 204) return {};
  const auto text = decode_text(reply.body, retailer_.encoding);
  if (!text) throw_unreadable(reply, text.error());
  const auto document = json::parse(*text);
  if (!document) throw_unreadable(reply, document.error());
  const Value root = document->root();
  const JsonItem whole(root, root);
  if (any_holds(settings_.throttled, whole)) throw_throttled(reply);

  Page page{.complaint = complaint_in(root)};
  if (!is_success(reply))
    throw SourceError(cat("HTTP ", reply.status, page.complaint.empty() ? "" : ": ", page.complaint));
  if (!page.complaint.empty()) page.complaint.insert(0, "the shop reports: ");
  const Value items = find_items(root);
  if (!page.complaint.empty() && (items.empty() || is_one_item(items))) throw SourceError(page.complaint);
  if (!items.is_container() && !any_holds(settings_.empty, whole)) {
    throw SourceError(retailer_.items ? "the reply has no list at " + *retailer_.items
                                      : "the reply has no list; point to it with `items`");
  }
  add_list(items, root, tree, page);
  const std::size_t counted = page.item_count;
  if (!settings_.more_items.empty()) add_list(root.at(settings_.more_items), root, tree, page);
  if (page.item_count > 0) tree.finish();
  page.item_count = counted;
  if (!settings_.paging.next.empty()) page.next_url = root.at(settings_.paging.next).text();
  if (!settings_.paging.total.empty()) page.total = parse_integer(root.at(settings_.paging.total).text());
  return page;
}

void JsonPages::add_list(Value list, Value reply, TreeReader& tree, Page& page) {
  const auto add_item = [&](Value item) {
    ++page.item_count;
    ++item_count_;
    const Value variants = settings_.variants.empty() ? Value() : item.at(settings_.variants);
    if (variants.empty()) add_offer(item, {}, reply, tree, page);
    for (const Value variant : variants) add_offer(item, variant, reply, tree, page);
  };
  if (is_one_item(list)) {
    add_item(list);
  } else {
    for (const Value item : list) add_item(item);
  }
}

void JsonPages::add_offer(Value item, Value variant, Value reply, TreeReader& tree, Page& page) {
  std::string product_title;
  if (const auto& rule = retailer_.mapping.rules[Field::kTitle];
      variant.present() && (!rule || rule->kind == config::Rule::Kind::kPath)) {
    product_title = rule ? evaluate(*rule, JsonItem(item, reply)).text
                         : JsonItem(item).at(item["title"].present() ? "/title" : "/name").text;
  }
  const JsonItem offered(item, reply, variant);
  tree.fill(offered, record_);
  if (const auto& list = retailer_.mapping.break_list; list && settings_.tiers)
    settle_tiers(*settings_.tiers, *list, offered, record_);
  std::string& title = record_[Field::kTitle].text;
  if (!product_title.empty()) add_product_title(title, product_title);
  if (settings_.html_titles) {
    for (std::string* text : {&title, &record_[Field::kBrand].text}) *text = xml::html_to_text(*text);
  }
  const bool may_repeat = settings_.paging.max_pages > 1 || !settings_.more_items.empty();
  if (may_repeat && !seen_.insert(record_.digest()).second) return;
  page.has_news = true;
  record_.where = cat("item ", item_count_);
  offers_.add(record_);
}

}  // namespace pb::worker
