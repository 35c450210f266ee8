// A page's regions as a grid. In a synoptic edition its rows are sections and its columns witnesses.

const regionOn = (text, pageId) => text.regions.find(({ page }) => page === pageId);
const middle = (box, axis) => (box[axis] + box[axis + 2]) / 2;

/** Rows of { text, region, box }, each from left to right. */
function rowsOf(texts, pageId) {
  const cells = texts.map((text) => ({ text, region: regionOn(text, pageId), box: regionOn(text, pageId).box }));
  const rows = [];
  for (const cell of cells.sort((a, b) => a.box[1] - b.box[1])) {
    if (!rows.length || cell.box[1] > middle(rows.at(-1)[0].box, 1)) rows.push([]);
    rows.at(-1).push(cell);
  }
  return rows.map((row) => row.sort((a, b) => a.box[0] - b.box[0]));
}

export const inReadingOrder = (texts, pageId) => rowsOf(texts, pageId).flatMap((row) => row.map(({ text }) => text));

/** Of the regions that are columns. Each cell also gets its `row` and `column`. */
export function gridOf(texts, pageId) {
  const rows = rowsOf(texts.filter((text) => regionOn(text, pageId).layout !== "line"), pageId);
  const columns = [];
  for (const cell of rows.flat().sort((a, b) => middle(a.box, 0) - middle(b.box, 0))) {
    const last = columns.at(-1)?.at(-1);
    if (!last || middle(cell.box, 0) - middle(last.box, 0) > (cell.box[2] - cell.box[0]) / 3) columns.push([]);
    columns.at(-1).push(cell);
  }
  rows.forEach((row, index) => row.forEach((cell) => (cell.row = index)));
  columns.forEach((column, index) => column.sort((a, b) => a.row - b.row).forEach((cell) => (cell.column = index)));
  return { rows, columns };
}

export function around(cells) {
  const edge = (pick, index) => pick(...cells.map(({ box }) => box[index]));
  return [edge(Math.min, 0), edge(Math.min, 1), edge(Math.max, 2), edge(Math.max, 3)];
}

/** Boxes for the cells in which nothing was found, if the grid is regular enough to have such a thing. */
export function emptyCells({ rows, columns }) {
  const boxes = rows.flatMap((row, index) =>
    columns.filter((column) => !column.some((cell) => cell.row === index)).map((column) => [around(column)[0], around(row)[1], around(column)[2], around(row)[3]]),
  );
  return boxes.length <= rows.flat().length / 2 ? boxes : [];
}

/** Where one section ends and the next begins: { x1, x2, y, above, below }. */
export function cutsOf({ rows }) {
  return rows.slice(1).flatMap((below, index) => {
    const [above, [x1, , x2]] = [rows[index], around([...rows[index], ...below])];
    const y = (around(above)[3] + around(below)[1]) / 2;
    return above.some((upper) => below.some((lower) => lower.column === upper.column)) ? [{ x1, x2, y, above, below }] : [];
  });
}
