import { execFileSync } from "node:child_process";
import { tempFolder } from "./system.js";
import { readFileSync } from "node:fs";

export function zipped(t, files) {
  const cwd = tempFolder(t, files);
  execFileSync("zip", ["-q", "-nw", "packed.zip", ...Object.keys(files)], { cwd });
  return readFileSync(`${cwd}/packed.zip`);
}

/** An xlsx file from the XML of its shared strings and of each sheet's rows. */
export function workbook(t, { strings, sheets }) {
  const main = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const relation = (id, type, target) => `<Relationship Id="${id}" Type="${relations}/${type}" Target="${target}"/>`;
  const listOf = (entries) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${entries.join("")}</Relationships>`;
  const names = Object.keys(sheets);
  return zipped(t, {
    "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    "_rels/.rels": listOf([relation("w", "officeDocument", "xl/workbook.xml")]),
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${relations}"><sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="s${i}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": listOf([
      ...names.map((_, i) => relation(`s${i}`, "worksheet", `/xl/worksheets/${i}.xml`)),
      relation("t", "sharedStrings", "sharedStrings.xml"),
    ]),
    ...Object.fromEntries(
      names.map((name, i) => [
        `xl/worksheets/${i}.xml`,
        `<worksheet ${main}><sheetData>${sheets[name]}</sheetData></worksheet>`,
      ]),
    ),
    "xl/sharedStrings.xml": `<sst ${main}>${strings.map((text) => `<si>${text}</si>`).join("")}</sst>`,
  });
}
