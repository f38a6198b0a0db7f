// Plain workbooks, made from the words in their cells.

import { zipSync } from "fflate";

const SCHEMAS = "http://schemas.openxmlformats.org";
const LINKS = `${SCHEMAS}/officeDocument/2006/relationships`;
const KIND = "application/vnd.openxmlformats-officedocument.spreadsheetml";

function workbook(rows) {
  const cell = (text) => (text ? `<c t="inlineStr"><is><t>${text}</t></is></c>` : "<c/>");
  const link = (kind, part) =>
    `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="r" Type="${LINKS}/${kind}" Target="${part}"/></Relationships>`;
  const parts = {
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/xl/workbook.xml" ContentType="${KIND}.sheet.main+xml"/><Override PartName="/xl/board.xml" ContentType="${KIND}.worksheet+xml"/></Types>`,
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": link("worksheet", "board.xml"),
    "xl/workbook.xml": `<workbook xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${LINKS}"><sheets><sheet name="Board" sheetId="1" r:id="r"/></sheets></workbook>`,
    "xl/board.xml": `<worksheet xmlns="${SCHEMAS}/spreadsheetml/2006/main"><sheetData>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}</sheetData></worksheet>`,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, Buffer.from(text)])));
}

/** 26 by 26 squares, with two long lines of battle. */
export function largest() {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const square = (column, row) => {
    const wing = ["3 Inf, 1 Light", "2 Cav", "2 Inf, Art, Gen"][column % 3];
    if (column > 3 && column < 22 && (row === 10 || row === 16)) return `${row === 10 ? "Blue" : "Red"}: ${wing}`;
    return ["Woods", "Woods", "Hill", "Town"][(column * column * 7 + row * row * 3 + column * row) % 31] ?? "";
  };
  const rows = letters.map((_, row) => [String(row + 1), ...letters.map((_, column) => square(column, row))]);
  return workbook([["", ...letters], ...rows]);
}

/** Troops on bare cells, with no shading, borders or labels to say where the field is. */
export function unmarked() {
  return workbook([[], ["", "", "", "Blue: 2 Inf, Gen"], [], [], [], [], ["", "", "", "", "", "Red: 3 Cav"]]);
}
