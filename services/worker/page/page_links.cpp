#include "services/worker/page/page_links.h"

#include <algorithm>
#include <unordered_set>

#include "common/infra/base/enum_names.h"
#include "common/infra/base/text.h"
#include "common/infra/base/unicode.h"
#include "common/infra/base/word_list.h"
#include "common/infra/http/url.h"

namespace pb {

std::span<const EmbeddedFile> paging_word_files();

namespace worker {
namespace {

enum class PagingWord : std::uint8_t { kNext, kNextClass, kPagerClass, kParameter };
constexpr auto kPagingWordNames = enum_names<PagingWord>("next", "class next", "class pager", "parameter");

// What shows that a link leads to another page of the list, the surest first.
enum class PagingSign : std::uint8_t { kRelation, kNumber, kWord, kAddress, kArrow };

constexpr std::size_t kPagerLabelBytesMax = 60;
constexpr std::size_t kPagerDepthMax = 4;
constexpr std::size_t kPageLinksMax = 100;

const Phrases& paging_words(PagingWord section) {
  static const WordLists lists(kPagingWordNames.all, paging_word_files(), "paging");
  return lists[section];
}

// "2", "[2]" or "Seite 2"; 0 for any other text.
std::size_t page_number_in(std::string_view text) {
  if (text.size() > kPagerLabelBytesMax || !has_digit(text)) return 0;
  const std::string spaced = spaced_words(text);
  const auto words = split_any(spaced, " ");
  if (words.size() > 3 || std::ranges::count_if(words, has_digit) != 1) return 0;
  return static_cast<std::size_t>(parse_integer(*std::ranges::find_if(words, has_digit)).value_or(0));
}

// The address of a list, taken apart.
struct ListAddress {
  explicit ListAddress(const std::string& url) {
    const std::string target = http::percent_decode(replace_all(http::path_and_query_of(url), "+", " "));
    path = target.substr(0, target.find('?'));
    const auto steps = split_any(path, "/-_.");
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (i + 1 < steps.size() && take_page(steps[i], steps[i + 1])) {
        ++i;
      } else if (!is_one_of(steps[i], {"html", "htm"})) {
        parts.emplace_back(steps[i]);
      }
    }
    for (const std::string_view pair : split_any(std::string_view(target).substr(path.size()), "?&")) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos || equals + 1 == pair.size()) continue;
      if (!take_page(pair.substr(0, equals), pair.substr(equals + 1))) parts.emplace_back(pair);
    }
  }

  bool take_page(std::string_view name, std::string_view value) {
    if (!all_digits(value) || !paging_words(PagingWord::kParameter).hold(name_key(name))) return false;
    page = static_cast<std::size_t>(parse_integer(value).value_or(0));
    return true;
  }

  bool differs_only_in_page(const ListAddress& other) const { return std::ranges::is_permutation(parts, other.parts); }

  bool may_continue(const ListAddress& other) const {
    if (path == other.path) return true;
    return (page > 0 || has_digit(path)) &&
           std::ranges::any_of(parts, [&](const std::string& part) { return has(other.parts, part); });
  }

  std::string path;
  // The words of its path and its parameters, without the page's number.
  std::vector<std::string> parts;
  // 0 if it states none.
  std::size_t page = 0;
};

class PageLinkFinder {
 public:
  PageLinkFinder(const Outline& page, const std::string& url, const std::string& base,
                 const std::vector<Record>& products)
      : page_(page), url_(url), base_(base), own_(url) {
    for (const Record& product : products) product_urls_.insert(product[Field::kUrl].text);
  }

  std::vector<PageLink> find() {
    if (std::string url = target_of(page_.meta("next")); !url.empty()) add(PagingSign::kRelation, 0, std::move(url));
    for (const Outline::Box& box : page_.boxes()) {
      if (box.node.name() == "a" && found_.size() < kPageLinksMax) judge(box);
    }
    std::ranges::stable_sort(found_, {}, &Found::first);
    std::vector<PageLink> links;
    links.reserve(found_.size());
    for (Found& found : found_) links.push_back(std::move(found.second));
    return links;
  }

 private:
  using Found = std::pair<PagingSign, PageLink>;

  void add(PagingSign sign, std::size_t number, std::string url) {
    found_.emplace_back(sign, PageLink{number, std::move(url)});
  }

  // Empty for a link that stays on this page, or leads to a product.
  std::string target_of(std::string_view reference) const {
    reference = trim(reference.substr(0, reference.find('#')));
    std::string url = reference.empty() ? "" : http::resolve_url(base_, reference).value_or("");
    return url == url_ || product_urls_.contains(url) ? "" : url;
  }

  void judge(const Outline::Box& link) {
    const std::string_view reference = link.node.attribute("href");
    const bool is_declared = has(split_any(to_lower(link.node.attribute("rel")), " "), "next");
    // Every other page has a number or a cursor in its address.
    if (!is_declared && !has_digit(reference) && !contains(reference, "?")) return;
    const std::string text = page_.text_of(link);
    if (!is_declared && text.size() > kPagerLabelBytesMax) return;
    std::string url = target_of(reference);
    if (url.empty()) return;
    if (is_declared) return add(PagingSign::kRelation, 0, std::move(url));
    const ListAddress address(url);
    const bool in_pager = is_in_pager(link);
    if (!in_pager && (!address.may_continue(own_) || page_.is_aside(link.node))) return;

    const bool only_turns_page = address.page > 0 && address.differs_only_in_page(own_);
    const std::size_t number = page_number_in(text);
    if (number > 0 && (in_pager || only_turns_page || continues_a_count(link, number))) {
      add(PagingSign::kNumber, number, std::move(url));
    } else if (says_next(link, text)) {
      add(PagingSign::kWord, 0, std::move(url));
    } else if (only_turns_page) {
      add(PagingSign::kAddress, address.page, std::move(url));
    } else if (is_one_of(text, {">", "›", "→", "❯", "»", ">>"})) {
      add(PagingSign::kArrow, 0, std::move(url));
    }
  }

  bool is_in_pager(const Outline::Box& link) const {
    const Outline::Box* box = &link;
    for (std::size_t depth = 0; depth < kPagerDepthMax; ++depth, box = &page_.boxes()[box->parent]) {
      if (box->node.name() == "body") break;
      if (has_class(*box, PagingWord::kPagerClass)) return true;
    }
    return false;
  }

  // A filter by size or by stars counts up too.
  bool continues_a_count(const Outline::Box& link, std::size_t number) const {
    const auto is_filter = [&](const Outline::Box* box) {
      return box->node.name() == "aside" ||
             (box->size() * 2 < page_.runs().size() && page_.class_of(*box).show(Cue::kFilterClass));
    };
    if (number < 2 || std::ranges::any_of(page_.boxes_around(link.begin), is_filter)) return false;
    for (std::size_t back = 1; back <= std::min<std::size_t>(link.begin, 2); ++back) {
      if (page_number_in(page_.runs()[link.begin - back].text) == number - 1) return true;
    }
    return false;
  }

  bool says_next(const Outline::Box& link, std::string_view text) const {
    const std::array labels = {text, link.node.attribute("aria-label"), link.node.attribute("title"),
                               link.node["img"].attribute("alt")};
    const Outline::Box& parent = page_.boxes()[link.parent];
    return std::ranges::any_of(
               labels, [](std::string_view label) { return paging_words(PagingWord::kNext).hold(name_key(label)); }) ||
           has_class(link, PagingWord::kNextClass) ||
           (parent.size() == link.size() && has_class(parent, PagingWord::kNextClass));
  }

  static bool has_class(const Outline::Box& box, PagingWord section) {
    return paging_words(section).found_in(
        spaced_words(cat(box.node.attribute("class"), ' ', box.node.attribute("id"))));
  }

  const Outline& page_;
  const std::string& url_;
  const std::string& base_;
  const ListAddress own_;
  std::unordered_set<std::string> product_urls_;
  std::vector<Found> found_;
};

}  // namespace

std::vector<PageLink> find_page_links(const Outline& page, const std::string& url, const std::string& base,
                                      const std::vector<Record>& products) {
  return PageLinkFinder(page, url, base, products).find();
}

}  // namespace worker
}  // namespace pb
