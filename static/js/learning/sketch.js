// The sketch pad. A sketch is sent as any other picture is, and is still on the pad when the answer comes.

const [pad, form, search] = ["#sketch", "#picture", "#search-sketch"].map((selector) => document.querySelector(selector));
const pen = Object.assign(pad.getContext("2d"), { lineWidth: 5, lineCap: "round", lineJoin: "round", fillStyle: "#fff" });
let strokes = location.search ? JSON.parse(sessionStorage["medu sketch"] ?? "[]") : [];

function paint() {
  pen.fillRect(0, 0, pad.width, pad.height);
  pen.beginPath();
  for (const stroke of strokes) {
    pen.moveTo(...stroke[0]);
    for (const point of stroke) pen.lineTo(...point);
  }
  pen.stroke();
  search.disabled = !strokes.length;
}

pad.onpointerdown = ({ pointerId, offsetX, offsetY }) => {
  pad.setPointerCapture(pointerId);
  strokes.push([[offsetX, offsetY], [offsetX + 0.1, offsetY]]);
  paint();
};
pad.onpointermove = ({ pointerId, offsetX, offsetY }) => {
  if (!pad.hasPointerCapture(pointerId)) return;
  strokes.at(-1).push([offsetX, offsetY]);
  paint();
};

function send(drawn) {
  sessionStorage["medu sketch"] = JSON.stringify(drawn);
  form.requestSubmit();
}

document.querySelector("#clear-sketch").onclick = () => paint((strokes = []));
form.picture.onchange = () => send([]);
search.onclick = () =>
  pad.toBlob((blob) => {
    const files = new DataTransfer();
    files.items.add(new File([blob], "sketch.png"));
    form.picture.files = files.files;
    send(strokes);
  });
paint();
