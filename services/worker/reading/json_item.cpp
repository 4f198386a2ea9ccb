#include "services/worker/reading/json_item.h"

#include <algorithm>

#include "common/infra/base/hash.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"

namespace pb::worker {
namespace {

using json::Type;
using json::Value;

std::string pointer_to(Value member) { return '/' + replace_all(replace_all(member.key(), "~", "~0"), "/", "~1"); }

// Where a list or object stands for one value: the first of ["a.jpg", …], the amount of {"amount": 5, …}.
Value plain_value(Value value) {
  if (value.is(Type::kArray)) return value.empty() ? Value() : plain_value(*value.begin());
  if (!value.is(Type::kObject)) return value;
  for (const std::string_view key : {"amount", "value", "url", "src", "name"}) {
    if (const Value member = value[key]; member.present() && !member.is_container()) return member;
  }
  return {};
}

Cell cell_of(Value value) {
  value = plain_value(value);
  return {std::string(trim(value.text())), value.is(Type::kNumber)};
}

}  // namespace

Value JsonItem::find(std::string_view path) const {
  if (!path.empty() && path.front() != '/') {
    for (const auto& [prefix, start] :
         {std::pair<std::string_view, Value>("item:", item_), {"variant:", variant_}, {"reply:", reply_}}) {
      if (path.starts_with(prefix)) return start.at(path.substr(prefix.size()));
    }
    // A feed's `fields` may give a member's bare name.
    return item_[path];
  }
  const Value own = variant_.present() ? variant_.at(path) : Value();
  return own.present() ? own : item_.at(path);
}

Cell JsonItem::at(std::string_view path) const { return cell_of(find(path)); }

bool JsonItem::affirms(std::string_view path) const {
  const Value value = find(path);
  return value.is_container() ? !value.empty() : Item::affirms(path);
}

void JsonItem::for_each(std::string_view path, const std::function<void(const Item&)>& visit) const {
  const Value list = find(path);
  if (list.is(Type::kObject)) visit(JsonItem(item_, reply_, list));
  if (!list.is(Type::kArray)) return;
  // Only the element itself is searched, or one without a price would get that of its product.
  for (const Value element : list) visit(JsonItem(element, reply_));
}

void JsonItem::read_rates(const Column& column, std::vector<Record::Listed>& rates) const {
  const auto add = [&](Value rate) {
    if (!rate.is(Type::kObject)) return add_rates(rates, cell_of(rate));
    rates.push_back(rate_from_members([&](std::string_view name) { return cell_of(rate[name]); }));
  };
  const Value listed = find(column.path);
  if (!listed.is(Type::kArray)) return add(listed);
  for (const Value rate : listed) add(rate);
}

std::vector<Column> JsonItem::columns() const {
  std::vector<Column> columns;
  const auto add = [&](std::string_view name, std::string path) {
    const bool is_new = std::ranges::find(columns, path, &Column::path) == columns.end();
    if (is_new && columns.size() < kColumnsMax)
      columns.push_back({std::string(clip(name, kNameBytesMax)), std::move(path)});
  };
  for (const Value object : {variant_, item_}) {
    if (!object.is(Type::kObject)) continue;
    for (const Value member : object) {
      if (columns.size() == kColumnsMax) break;
      add(member.key(), pointer_to(member));
      if (!member.is(Type::kObject) || name_key(member.key()) != "price") continue;
      for (const Value part : member) {
        if (name_key(part.key()).starts_with("currency")) add(part.key(), pointer_to(member) + pointer_to(part));
      }
    }
  }
  return columns;
}

std::uint64_t JsonItem::shape() const {
  std::uint64_t shape = 0;
  for (const Value object : {variant_, item_}) {
    for (const Value member : object)
      shape = shape * 31 + stable_hash(member.key()) + (member.is(Type::kObject) ? 1 : 0);
  }
  return shape;
}

}  // namespace pb::worker
