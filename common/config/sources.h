#pragma once

#include "common/config/retailer.h"
#include "common/config/setting.h"

// The settings of each kind of source. Each reader finishes the section, so shared keys must be read first.
namespace pb::config {

FeedSettings read_feed_settings(Section& section);
JsonSettings read_json_settings(Section& section);
HtmlSettings read_html_settings(Section& section);
HtmlSettings read_links_settings(Section& section);
SqlSettings read_sql_settings(Section& section);

}  // namespace pb::config
