#include "services/frontend/batch_request.h"

#include "common/infra/base/limits.h"
#include "common/infra/json/json.h"
#include "common/infra/json/writer.h"

namespace pb::frontend {
namespace {

using search::BadParameter;
using search::Parameters;

BadParameter bad_field(std::string_view name, std::string_view complaint) {
  const std::string_view shown = clip(name, kNameBytesMax);
  return {std::string(shown), cat('`', shown, "` ", complaint)};
}

// An object's members as a query string would have them. Null counts as absent.
Result<Parameters::Pairs, BadParameter> pairs_of(json::Value object, std::initializer_list<std::string_view> skipped) {
  Parameters::Pairs pairs;
  for (const json::Value member : object) {
    if (!member.present() || is_one_of(member.key(), skipped)) continue;
    if (pairs.size() > search::SearchOptions::kParameterNames.size() * 2)
      return bad_field(member.key(), "is one of too many fields");
    const bool is_list = Parameters::takes_a_list(member.key());
    if (member.is(json::Type::kObject) || (member.is(json::Type::kArray) && !is_list))
      return bad_field(member.key(), is_list ? "must be an array of strings" : "must be a string or a number");
    std::string& text = pairs.emplace_back(member.key(), member.text()).second;
    for (const json::Value item : member) {
      if (!item.is(json::Type::kString)) return bad_field(member.key(), "must be an array of strings");
      text.append(item.text()).push_back(',');
    }
  }
  return pairs;
}

std::string ref_of(json::Value ref) {
  if (ref.is(json::Type::kNumber)) return std::string(ref.text());
  json::Writer out;
  return (ref.is(json::Type::kString) ? out.text(ref.text()) : out.null()).take();
}

// Reads the searches of one call.
struct BatchReader {
  BatchRequest::Search read(json::Value given) const {
    const std::string ref = ref_of(given["ref"]);
    if (!given.is(json::Type::kObject)) return {ref, {}, bad_field("searches", "must have objects alone")};
    if (given["ref"].is_container()) return {ref, {}, bad_field("ref", "must be a string or a number")};
    auto pairs = pairs_of(given, {"ref"});
    if (!pairs) return {ref, {}, pairs.error()};
    for (const auto& pair : shared) {
      if (!given[pair.first].present()) pairs->push_back(pair);
    }
    return read(ref, *pairs);
  }

  BatchRequest::Search read(std::string ref, const Parameters::Pairs& pairs) const {
    Parameters given(pairs, parameter_names(false));
    const Page page = Page::read(given, 1);
    auto options = search::SearchOptions::read(given, settings, directory, time);
    if (options && in_background)
      options = options->in_background(given["deadline_ms"].empty() ? settings.max_deadline : options->deadline());
    return {std::move(ref), page, std::move(options)};
  }

  const config::Search& settings;
  const search::RetailerDirectory& directory;
  UtcTime time;
  Parameters::Pairs shared;
  bool in_background = false;
};

}  // namespace

Result<BatchRequest, BadParameter> BatchRequest::read(std::string_view body, const config::Search& settings,
                                                      const search::RetailerDirectory& directory, UtcTime time) {
  const auto document = json::parse(body);
  if (!document) return BadParameter{"", "the body is not JSON: " + document.error().message};
  const json::Value root = document->root();
  const json::Value list = root["searches"];
  if (!list.is(json::Type::kArray)) return bad_field("searches", "must be an array of searches");
  if (list.size() > kSearchesPerCallMax)
    return bad_field("searches", cat("has more than ", kSearchesPerCallMax, " entries"));
  if (root["background"].present() && !root["background"].is(json::Type::kBool))
    return bad_field("background", "must be true or false");
  auto shared = pairs_of(root, {"searches", "background"});
  if (!shared) return shared.error();

  const BatchReader reader{settings, directory, time, *shared, root["background"].is_true()};
  // What holds for all is tried once by itself, with any product.
  if (!root["q"].present()) shared->emplace_back("q", "any");
  if (const Search trial = reader.read("", *shared); !trial.options) return trial.options.error();
  BatchRequest request;
  for (const json::Value given : list) request.searches.push_back(reader.read(given));
  return request;
}

}  // namespace pb::frontend
