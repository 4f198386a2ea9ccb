#include "common/infra/http/message.h"

#include <strings.h>

#include "common/infra/json/writer.h"

namespace pb::http {
namespace {

std::string_view title_of(int status) {
  switch (status) {
    case 400:
      return "Bad Request";
    case 401:
      return "Unauthorized";
    case 404:
      return "Not Found";
    case 405:
      return "Method Not Allowed";
    case 413:
      return "Content Too Large";
    case 414:
      return "URI Too Long";
    case 429:
      return "Too Many Requests";
    case 431:
      return "Request Header Fields Too Large";
    case 503:
      return "Service Unavailable";
    default:
      return "Error";
  }
}

}  // namespace

std::string_view find_header(const Pairs& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (key.size() == name.size() && strncasecmp(key.data(), name.data(), name.size()) == 0) return value;
  }
  return {};
}

Response problem(int status, std::string_view detail, std::string_view parameter) {
  json::Writer out;
  out.begin_object().key("type").text("about:blank").key("title").text(title_of(status)).key("status").number(status);
  out.key("detail").text(detail).text_if_any("parameter", parameter).end_object();
  return {.status = status, .content_type = "application/problem+json", .body = out.take()};
}

Response metrics_response(std::string page) {
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = std::move(page)};
}

}  // namespace pb::http
