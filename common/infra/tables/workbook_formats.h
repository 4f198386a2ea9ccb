#pragma once

#include <functional>
#include <memory>
#include <string>

#include "common/infra/tables/workbook.h"
#include "common/infra/xml/xml.h"

// What the readers of the three workbook formats share. Others use workbook.h.
namespace pb::tables {

std::unique_ptr<Workbook> open_xlsx(const Package& package);
std::unique_ptr<Workbook> open_ods(const Package& package);
std::unique_ptr<Workbook> open_xls(const Read& bytes);

// Visits the elements of that name in one XML part of the package.
void for_each_named(const Package& package, const std::string& part, std::string_view name,
                    const std::function<void(xml::Node)>& visit);

// A stored number, without the noise of binary fractions: 3.9999999999999996 gives 4.
Cell number_cell(double number);
// The same for its digits. What is no number stays text.
Cell number_cell(std::string_view digits);
// 0.2 gives "20%".
Cell percentage_cell(std::string_view digits);

}  // namespace pb::tables
