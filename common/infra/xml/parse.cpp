#include <libxml/HTMLparser.h>
#include <libxml/xmlreader.h>

#include <exception>
#include <utility>

#include "common/infra/base/handle.h"
#include "common/infra/base/text.h"
#include "common/infra/xml/html_source.h"
#include "common/infra/xml/mend.h"
#include "common/infra/xml/xml.h"

namespace pb::xml {
namespace {

constexpr int kXmlOptions = XML_PARSE_NONET | XML_PARSE_BIG_LINES | XML_PARSE_COMPACT;
// Without RECOVER, closing tags vanish from scripts.
constexpr int kHtmlOptions = HTML_PARSE_NONET | HTML_PARSE_RECOVER | HTML_PARSE_IGNORE_ENC | HTML_PARSE_COMPACT;

// Keeps libxml2's first serious complaint on this thread, which it would otherwise print.
class Complaints {
 public:
  Complaints() {
    [[maybe_unused]] static const bool initialised = (xmlInitParser(), true);
    xmlSetStructuredErrorFunc(this, [](void* self, auto* error) { static_cast<Complaints*>(self)->note(*error); });
  }
  Complaints(const Complaints&) = delete;
  Complaints& operator=(const Complaints&) = delete;
  ~Complaints() { xmlSetStructuredErrorFunc(nullptr, nullptr); }

  bool too_deep() const { return too_deep_; }
  Error error() const {
    if (too_deep_) return {"it is nested deeper than 256 levels"};
    return {first_.empty() ? "it is not well-formed XML" : first_};
  }

 private:
  void note(const xmlError& error) {
    const std::string message = tidy(error.message == nullptr ? "" : error.message);
    too_deep_ = too_deep_ || message.starts_with("Excessive depth");
    if (error.level != XML_ERR_FATAL || !first_.empty()) return;
    first_ = cat("it is not well-formed XML, or is cut off, at line ", error.line, ": ", message);
  }

  std::string first_;
  bool too_deep_ = false;
};

// No exception may pass through libxml2, so one from `read` waits here.
struct Input {
  Read read;
  std::exception_ptr thrown;

  static int fill(void* self, char* buffer, int size) {
    auto& input = *static_cast<Input*>(self);
    try {
      return static_cast<int>(input.read({buffer, static_cast<std::size_t>(size)}));
    } catch (...) {
      input.thrown = std::current_exception();
      return -1;
    }
  }
  Result<void> outcome() const {
    try {
      if (thrown) std::rethrow_exception(thrown);
      return {};
    } catch (const ReadError& error) {
      return Error{error.what()};
    }
  }
};

void drop_namespaces(Node root) {
  root.walk([](Node node) {
    if (!node.is_element()) return false;
    auto* element = static_cast<xmlNode*>(node.handle());
    element->ns = nullptr;
    for (xmlAttr* attribute = element->properties; attribute != nullptr; attribute = attribute->next)
      attribute->ns = nullptr;
    // An undeclared prefix stays in the name.
    if (const std::size_t colon = node.name().find(':'); colon != std::string::npos) {
      const std::string local(node.name().substr(colon + 1));
      xmlNodeSetName(element, reinterpret_cast<const xmlChar*>(local.c_str()));
    }
    return true;
  });
}

}  // namespace

Result<Document> parse(const Read& read, const std::string& encoding) {
  const Complaints complaints;
  Input input{mend(read, encoding)};
  xmlDoc* parsed = xmlReadIO(Input::fill, nullptr, &input, nullptr, "UTF-8", kXmlOptions);
  Document document(parsed);
  if (const auto given = input.outcome(); !given) return given.error();
  if (parsed == nullptr) return complaints.error();
  drop_namespaces(document.root());
  return document;
}

Result<Document> parse(std::string_view text) { return parse(read_from(text)); }

Result<Document> parse_html(std::string_view text) {
  const Complaints complaints;
  // The parser stops at a zero byte, and drops what follows an early end tag.
  std::string page = replace_all(replace_all(adapt_to_libxml(text), "</html>", ""), "</body>", "");
  std::ranges::replace(page, '\0', ' ');
  Document document(htmlReadMemory(page.data(), static_cast<int>(page.size()), nullptr, "UTF-8", kHtmlOptions));
  if (complaints.too_deep()) return complaints.error();
  if (!document.root()) return Error{"it is empty"};
  return document;
}

std::string html_to_text(std::string_view html) {
  if (html.find_first_of("&<") == std::string::npos) return std::string(html);
  const auto document = parse_html(cat("<p>", html));
  return document ? document->root().text() : std::string(html);
}

Result<void> for_each_element(const Read& read, const std::string& encoding,
                              const std::function<bool(std::span<const std::string>)>& wanted,
                              const std::function<void(Node)>& visit) {
  const Complaints complaints;
  Input input{mend(read, encoding)};
  const Handle<xmlTextReader, xmlFreeTextReader> reader(
      xmlReaderForIO(Input::fill, nullptr, &input, nullptr, "UTF-8", kXmlOptions));
  std::vector<std::string> names;
  int status = xmlTextReaderRead(reader.get());
  while (status == 1) {
    if (xmlTextReaderNodeType(reader.get()) != XML_READER_TYPE_ELEMENT) {
      status = xmlTextReaderRead(reader.get());
      continue;
    }
    const xmlNode* current = xmlTextReaderCurrentNode(reader.get());
    names.resize(static_cast<std::size_t>(xmlTextReaderDepth(reader.get())));
    if (names.size() >= 256) return Error{"it is nested deeper than 256 levels"};
    names.emplace_back(reinterpret_cast<const char*>(current->name));
    if (!wanted(names)) {
      status = xmlTextReaderRead(reader.get());
      continue;
    }
    const Node element(xmlTextReaderExpand(reader.get()));
    drop_namespaces(element);
    if (element) visit(element);
    status = element ? xmlTextReaderNext(reader.get()) : -1;
  }
  if (const auto given = input.outcome(); !given) return given.error();
  return status == 0 ? Result<void>() : complaints.error();
}

}  // namespace pb::xml
