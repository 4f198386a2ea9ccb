#include "services/cli/add/searches.h"

#include <algorithm>

#include "common/infra/base/limits.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/http/url.h"
#include "services/cli/add/address.h"
#include "services/cli/add/site_words.h"
#include "services/worker/page/markup.h"

namespace pb::adding {
namespace {

// Stands for the query while an address is resolved and escaped.
constexpr std::string_view kQueryMark = "PRICEBUSTERQUERY";
constexpr std::size_t kFormsMax = 200;

std::string as_template(std::string_view text) {
  return replace_all(
      replace_all(replace_all(replace_all(text, "{", "%7B"), "}", "%7D"), cat('$', kQueryMark), cat("%24", kQueryMark)),
      kQueryMark, "{query}");
}

std::string form_decoded(std::string_view text) { return http::percent_decode(replace_all(text, "+", " ")); }

std::optional<SiteSearch> search_with(std::string origin, std::string_view action, const std::string& base,
                                      const http::Pairs& fields = {}, bool posts = false) {
  auto url = http::resolve_url(base, action);
  if (!url) return std::nullopt;
  std::vector<std::string> pairs;
  for (const auto& [name, value] : fields)
    pairs.push_back(cat(http::percent_encode(name), '=', http::percent_encode(value)));
  const std::string form = join(pairs, "&");
  if (!posts && !form.empty()) *url += cat(contains(*url, "?") ? '&' : '?', form);
  // A form that carries the whole page's state holds for that page alone.
  if (!contains(*url + form, kQueryMark) || url->size() + (posts ? form.size() : 0) > kUrlBytesMax) return std::nullopt;
  return SiteSearch{std::move(origin), as_template(*url), posts ? as_template(form) : ""};
}

// Fills each "{name}" of a URL template.
std::string filled(std::string_view pattern, const std::function<std::string_view(std::string_view)>& value_of) {
  std::string text;
  for (std::size_t open = pattern.find('{'); open != std::string::npos && contains(pattern.substr(open), "}");
       open = pattern.find('{')) {
    const std::size_t close = pattern.find('}', open);
    text += cat(pattern.substr(0, open), value_of(pattern.substr(open + 1, close - open - 1)));
    pattern.remove_prefix(close + 1);
  }
  return cat(text, pattern);
}

void add_action_targets(json::Value target, const std::string& base, std::vector<SiteSearch>& searches) {
  if (target.is(json::Type::kArray)) {
    for (const json::Value each : target) add_action_targets(each, base, searches);
    return;
  }
  const std::string_view pattern = (target.is(json::Type::kObject) ? target["urlTemplate"] : target).text();
  const std::string unescaped = replace_all(replace_all(replace_all(pattern, "%7B", "{"), "%7D", "}"), "&amp;", "&");
  if (auto search = search_with("its SearchAction", filled(unescaped, [](auto) { return kQueryMark; }), base))
    searches.push_back(std::move(*search));
}

void add_search_actions(json::Value value, const std::string& base, std::vector<SiteSearch>& searches) {
  if (value["@type"].text().ends_with("SearchAction")) return add_action_targets(value["target"], base, searches);
  for (const json::Value member : value) add_search_actions(member, base, searches);
}

// One <form>, and how much it looks like a search for products.
class Form {
 public:
  explicit Form(xml::Node form) : form_(form), posts_(to_lower(form.attribute("method")) == "post") {
    // HTML leaves a form empty that stands between a table and its rows.
    (form.first_child() ? form : form.parent()).walk([&](xml::Node node) {
      if (!node.has_attribute("disabled")) add_control(node);
      return true;
    });
  }

  // 0 for a form that must not be sent.
  int merit() const {
    const std::string about = cat(form_.attribute("action"), ' ', form_.attribute("id"), ' ', form_.attribute("class"),
                                  ' ', form_.attribute("role"), ' ', form_.attribute("name"));
    if (is_other_ || !box_ || (box_merit_ < 2 && has_word(SiteWord::kOtherForm, about))) return 0;
    const int signs = box_merit_ + (has_word(SiteWord::kSearch, about) ? 2 : 0) + (button_says_search_ ? 1 : 0);
    // Any lone text field is worth a GET, which changes nothing.
    if (signs == 0) return posts_ || text_fields_ > 1 ? 0 : 1;
    return 1 + signs;
  }

  bool asks_for_products() const {
    return std::ranges::any_of(fields_, [](const auto& field) { return field.second.starts_with("product"); });
  }

  std::optional<SiteSearch> search(const std::string& url, const std::string& base, bool with_tokens) const {
    http::Pairs fields = fields_;
    const auto tokens =
        std::erase_if(fields, [](const auto& field) { return has_word(SiteWord::kVisitField, field.first); });
    if (with_tokens && tokens == 0) return std::nullopt;
    if (with_tokens) fields = fields_;
    std::erase_if(fields, [&](const auto& field) { return field.first == box_.attribute("name"); });
    fields.emplace_back(box_.attribute("name"), kQueryMark);
    const std::string_view stated = trim(form_.attribute("action"));
    const std::string_view action = stated.empty() || stated.starts_with('#') ? url : stated;
    // A GET puts its fields in place of the action's query.
    auto search =
        search_with("its search form", action.substr(0, action.find_first_of(posts_ ? "#" : "#?")),
                    action.starts_with('?') && !posts_ ? base.substr(0, base.find('?')) : base, fields, posts_);
    if (search) search->has_token = with_tokens;
    return search;
  }

 private:
  void add_control(xml::Node control) {
    const std::string_view tag = control.name();
    if (!is_one_of(tag, {"input", "button", "select", "textarea"})) return;
    const std::string_view name = control.attribute("name");
    const std::string type = to_lower(control.attribute("type"));
    if (tag == "textarea" || is_one_of(type, {"password", "email", "file"})) {
      is_other_ = true;
    } else if (type == "submit" || (tag == "button" && type.empty())) {
      button_says_search_ =
          button_says_search_ || has_word(SiteWord::kSearch, cat(control.attribute("value"), ' ', control.text()));
      if (!std::exchange(has_button_, true) && !name.empty()) fields_.emplace_back(name, control.attribute("value"));
    } else if (name.empty()) {
      return;
    } else if (tag == "select") {
      fields_.emplace_back(name, widest_option(control));
    } else if (type == "hidden" || (is_one_of(type, {"radio", "checkbox"}) && control.has_attribute("checked"))) {
      fields_.emplace_back(name,
                           control.has_attribute("value") || type == "hidden" ? control.attribute("value") : "on");
    } else if (tag == "input" && is_one_of(type, {"", "text", "search"})) {
      add_text_field(control, type == "search");
    }
  }

  void add_text_field(xml::Node input, bool is_typed_as_search) {
    const std::string_view name = input.attribute("name");
    ++text_fields_;
    if (has_word(SiteWord::kOtherForm, name)) return;
    const std::string about = cat(name, ' ', input.attribute("id"), ' ', input.attribute("class"), ' ',
                                  input.attribute("placeholder"), ' ', input.attribute("aria-label"));
    const int merit = (is_typed_as_search ? 2 : 0) + (is_word(SiteWord::kQueryName, name) ? 2 : 0) +
                      (has_word(SiteWord::kSearch, about) ? 1 : 0);
    if (box_ && merit <= box_merit_) return;
    box_ = input;
    box_merit_ = merit;
  }

  // On a category's page, that category is often selected, but the search is to cover them all.
  static std::string widest_option(xml::Node select) {
    std::optional<std::string> chosen;
    bool is_all = false;
    select.walk([&](xml::Node option) {
      if (option.name() != "option" || is_all) return true;
      std::string value = option.has_attribute("value") ? std::string(option.attribute("value")) : tidy(option.text());
      is_all = is_one_of(to_lower(value), {"", "0", "-1", "all", "*"});
      if (is_all || !chosen || option.has_attribute("selected")) chosen = std::move(value);
      return false;
    });
    return chosen.value_or("");
  }

  xml::Node form_;
  bool posts_;
  xml::Node box_;
  int box_merit_ = 0;
  int text_fields_ = 0;
  bool has_button_ = false;
  bool button_says_search_ = false;
  bool is_other_ = false;
  // Those that the visitor does not type.
  http::Pairs fields_;
};

}  // namespace

std::vector<SiteSearch> searches_on(const worker::Outline& page, const std::string& url, const std::string& base) {
  std::vector<Form> forms;
  std::vector<SiteSearch> declared;
  std::size_t forms_seen = 0;
  page.root().walk([&](xml::Node node) {
    if (node.name() == "form" && ++forms_seen <= kFormsMax && forms.emplace_back(node).merit() == 0) forms.pop_back();
    if (node.attribute("itemprop") == "target" && contains(node.parent().attribute("itemtype"), "SearchAction")) {
      const std::string target = filled(node.attribute("content"), [](auto) { return kQueryMark; });
      if (auto search = search_with("its SearchAction", target, base)) declared.push_back(std::move(*search));
    }
    return true;
  });
  for (const json::Document& document : worker::read_json_ld(page)) add_search_actions(document.root(), base, declared);
  std::ranges::stable_sort(forms, std::greater(), &Form::merit);

  std::vector<SiteSearch> searches;
  const auto add_forms = [&](bool for_products, bool with_tokens) {
    for (const Form& form : forms) {
      auto search = form.asks_for_products() == for_products ? form.search(url, base, with_tokens) : std::nullopt;
      if (search) searches.push_back(std::move(*search));
    }
  };
  // A site's general search may list its articles too.
  add_forms(true, false);
  searches.insert(searches.end(), declared.begin(), declared.end());
  add_forms(false, false);
  add_forms(true, true);
  add_forms(false, true);
  return searches;
}

std::optional<SiteSearch> read_open_search(std::string_view description, const std::string& base) {
  const auto document = xml::parse(description);
  if (!document) return std::nullopt;
  const auto value_of = [](std::string_view name) -> std::string_view {
    if (name.starts_with("searchTerms")) return kQueryMark;
    if (name.starts_with("start")) return "1";
    return contains(name, "Encoding") ? "UTF-8" : "";
  };
  for (const xml::Node url : document->root().elements()) {
    if (url.name() != "Url" || !contains(url.attribute("type"), "html")) continue;
    http::Pairs fields;
    for (const xml::Node field : url.elements())
      fields.emplace_back(field.attribute("name"), filled(field.attribute("value"), value_of));
    return search_with("its OpenSearch description", filled(url.attribute("template"), value_of), base, fields,
                       to_lower(url.attribute("method")) == "post");
  }
  return std::nullopt;
}

std::string query_in(const worker::Outline& page, const std::string& url) {
  std::vector<std::string_view> typed;
  page.root().walk([&](xml::Node node) {
    if (node.name() == "input" && is_one_of(node.attribute("type"), {"", "text", "search"}))
      typed.push_back(node.attribute("name"));
    return true;
  });
  const std::string path = path_of(url);
  const std::string target = http::path_and_query_of(url);
  std::string echoed;
  for (const std::string_view pair : split_any(std::string_view(target).substr(path.size()), "?&")) {
    const std::size_t equals = std::min(pair.find('='), pair.size() - 1);
    const std::string name = form_decoded(pair.substr(0, equals));
    std::string value = tidy(form_decoded(pair.substr(equals + 1)));
    if (value.empty() || !is_valid_utf8(value)) continue;
    if (is_word(SiteWord::kQueryName, name) || has(typed, name)) return value;
    if (value.size() > 2 && !has_word(SiteWord::kSearch, value) && contains(fold(page.heading()), fold(value)) &&
        has_word(SiteWord::kSearch, cat(target, ' ', page.heading())))
      echoed = std::move(value);
  }
  const auto steps = split_any(path, "/");
  if (echoed.empty() && steps.size() >= 2 && has_word(SiteWord::kSearch, steps[steps.size() - 2]) &&
      path.size() == target.size() && !contains(steps.back(), "."))
    return tidy(form_decoded(steps.back()));
  return echoed;
}

std::optional<SiteSearch> search_behind(const std::string& url, std::string_view words) {
  const std::string address = without_tracking(url);
  std::string pattern = folder_url(address, "");
  bool is_found = false;
  for (std::size_t at = pattern.size(); at < address.size();) {
    const std::size_t end = std::min(address.find_first_of("/?&#", at + 1), address.size());
    const std::string_view piece = std::string_view(address).substr(at, end - at);
    const std::string_view lead = piece.substr(0, contains(piece, "=") ? piece.find('=') + 1 : 1);
    const bool is_query = !words.empty() && fold(tidy(form_decoded(piece.substr(lead.size())))) == fold(words);
    const bool is_page = is_one_of(lead.substr(1), {"page=", "p=", "paged="}) && all_digits(piece.substr(lead.size()));
    pattern += is_query ? cat(lead, kQueryMark) : is_page ? cat(lead, '1') : std::string(piece);
    is_found = is_found || is_query;
    at = end;
  }
  return is_found ? std::optional(SiteSearch{"the address of its results", as_template(pattern)}) : std::nullopt;
}

}  // namespace pb::adding
