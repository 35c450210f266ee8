// Draws Plotly charts in the page's own colours.

export const answer = JSON.parse(document.querySelector("#answer").textContent);

/** Plotly reads markup in its labels, and a project's own codes are people's text. */
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export function colour(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export const axis = (text, more = {}) => ({ title: { text }, gridcolor: colour("line"), zeroline: false, tickformat: ".1~%", hoverformat: ".1%", ...more });

export function draw(id, traces, layout) {
  const look = { paper_bgcolor: "transparent", plot_bgcolor: "transparent", font: { color: colour("ink"), family: "system-ui" }, margin: { t: 10, r: 10, b: 45, l: 55 } };
  return Plotly.newPlot(id, traces, { ...look, ...layout }, { displayModeBar: false, responsive: true, scrollZoom: id === "map" });
}
