// The report's curves.

import { answer, axis, colour, draw } from "./charts.js";

const { curve, groups } = answer;
const main = { color: colour("accent"), width: 3 };

draw(
  "by-threshold",
  [
    { name: "Accuracy", x: curve.threshold, y: curve.precision, mode: "lines", line: main },
    { name: "Share of signs this sure", x: curve.threshold, y: curve.share, mode: "lines", line: { color: colour("muted"), dash: "dash" } },
  ],
  { xaxis: axis("Confidence at least"), yaxis: axis(""), hovermode: "x unified", legend: { x: 0.02, y: 0.04, yanchor: "bottom", bgcolor: "transparent" } },
);

const trace = (name, { recall, precision }, more) => ({ name, x: recall, y: precision, mode: "lines+markers", marker: { size: 4 }, ...more });
draw(
  "precision-recall",
  [trace("All signs", curve, { line: main }), ...groups.map((group) => trace(`Group ${group.code}`, group.curve, { visible: "legendonly" }))],
  { xaxis: axis("Recall"), yaxis: axis("Precision") },
);
