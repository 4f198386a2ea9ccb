#include "services/worker/page/schema_graph.h"

#include <algorithm>

#include "common/infra/base/text.h"

namespace pb::worker {
namespace {

std::string term_in(std::string_view address) { return to_lower(address.substr(address.find_last_of("/:#") + 1)); }

}  // namespace

SchemaGraph::SchemaGraph(const std::vector<json::Document>& documents) {
  for (const json::Document& document : documents) note_ids(document.root());
}

void SchemaGraph::note_ids(json::Value value) {
  if (value["@id"].present() && value.size() > 2) ids_.try_emplace(value["@id"].text(), value);
  for (const json::Value child : value) note_ids(child);
}

std::vector<json::Value> SchemaGraph::all(json::Value object, std::string_view key) const {
  std::vector<json::Value> values;
  const auto add = [&](json::Value value) {
    const auto referred = value.size() <= 2 ? ids_.find(value["@id"].text()) : ids_.end();
    if (value.present() && values.size() < kPageRecordsMax)
      values.push_back(referred == ids_.end() ? value : referred->second);
  };
  for (const json::Value member : object) {
    if (member.key().size() != key.size() || to_lower(member.key()) != to_lower(key)) continue;
    if (!member.is(json::Type::kArray)) add(member);
    for (const json::Value element : member.is(json::Type::kArray) ? member : json::Value()) add(element);
  }
  return values;
}

json::Value SchemaGraph::first(json::Value object, std::string_view key) const {
  const auto values = all(object, key);
  return values.empty() ? json::Value() : values.front();
}

Cell SchemaGraph::text(json::Value object, std::string_view key) const {
  for (json::Value value : all(object, key)) {
    for (const char* inner : {"name", "url", "contentUrl", "@value", "value", "@id"}) {
      if (value.is(json::Type::kObject) && value[inner].present()) value = value[inner];
    }
    if (!trim(value.text()).empty())
      return {std::string(clip(trim(value.text()), kUrlBytesMax)), value.is(json::Type::kNumber)};
  }
  return {};
}

std::string SchemaGraph::term(json::Value object, std::string_view key) const {
  return term_in(text(object, key).text);
}

std::optional<bool> SchemaGraph::flag(json::Value object, std::string_view key) const {
  const std::string value = term(object, key);
  if (is_one_of(value, {"true", "1"})) return true;
  return is_one_of(value, {"false", "0"}) ? std::optional(false) : std::nullopt;
}

bool SchemaGraph::is_a(json::Value object, std::string_view type) const {
  return std::ranges::any_of(all(object, "@type"),
                             [&](json::Value each) { return term_in(each.text()) == to_lower(type); });
}

}  // namespace pb::worker
