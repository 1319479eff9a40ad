// Draws one crash from above: on each player's screen, and as it goes with no network.
"use strict";

const viewer = document.getElementById("crash-viewer");
const { frameS, hull, crashes } = JSON.parse(viewer.querySelector("script").textContent);
const [crashPicker, methodPicker] = viewer.querySelectorAll("select");
const slider = viewer.querySelector("input");
const playButton = viewer.querySelector("button");
const clock = viewer.querySelector("output");
const canvases = [...viewer.querySelectorAll("canvas")];

const COLOURS = ["#e4572e", "#2e86de"];
const GRID_M = 5;
const LEAST_SPAN_M = 22;
const PLAYBACK_SPEED = 0.35;

function drawGrid(pen, [x, z], span) {
  pen.strokeStyle = "#8884";
  pen.lineWidth = span / 400;
  pen.beginPath();
  for (let offset = -span; offset <= span; offset += GRID_M) {
    const [lineX, lineZ] = [x, z].map((at) => Math.round((at + offset) / GRID_M) * GRID_M);
    pen.moveTo(lineX, z - span);
    pen.lineTo(lineX, z + span);
    pen.moveTo(x - span, lineZ);
    pen.lineTo(x + span, lineZ);
  }
  pen.stroke();
}

function drawCar(pen, [x, z, heading], colour, isOutline) {
  const [width, length] = hull;
  pen.save();
  pen.translate(x, z);
  pen.rotate(heading);
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = 0.08;
  if (isOutline) {
    pen.setLineDash([0.3, 0.2]);
    pen.strokeRect(-length, -width, 2 * length, 2 * width);
  } else {
    pen.fillRect(-length, -width, 2 * length, 2 * width);
    pen.fillStyle = "#fffa";
    pen.fillRect(0.2 * length, -0.8 * width, 0.3 * length, 1.6 * width);
  }
  pen.restore();
}

function draw() {
  const crash = crashes[crashPicker.selectedIndex];
  const frame = Math.round(slider.valueAsNumber);
  const truth = crash.truth.map((car) => car[frame]);
  const centre = [0, 1].map((axis) => (truth[0][axis] + truth[1][axis]) / 2);
  const apart = Math.hypot(truth[0][0] - truth[1][0], truth[0][1] - truth[1][1]);
  const span = Math.max(LEAST_SPAN_M, apart + 10);
  const panels = [...crash.screens[methodPicker.value], crash.truth];

  panels.forEach((cars, panel) => {
    const canvas = canvases[panel];
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.translate(canvas.width / 2, canvas.height / 2);
    pen.scale(canvas.width / span, canvas.width / span);
    pen.translate(-centre[0], -centre[1]);
    drawGrid(pen, centre, span);
    cars.forEach((car, player) => drawCar(pen, car[frame], COLOURS[player], false));
    if (cars !== crash.truth) {
      truth.forEach((car) => drawCar(pen, car, getComputedStyle(canvas).color, true));
      canvas.parentElement.querySelector("span").textContent = cars[1 - panel][frame][3];
    }
  });
  clock.textContent = `${(frame * frameS).toFixed(2)} s`;
}

function play(before) {
  requestAnimationFrame((now) => {
    if (playButton.textContent !== "Pause") return;
    const frames = (Math.max(0, now - before) / 1000 / frameS) * PLAYBACK_SPEED;
    slider.valueAsNumber = (slider.valueAsNumber + frames) % Number(slider.max);
    draw();
    play(now);
  });
}

crashes.forEach((crash) => crashPicker.add(new Option(crash.name)));
slider.max = crashes[0].truth[0].length - 1;
slider.valueAsNumber = crashes[0].contactS / frameS + 6;
viewer.addEventListener("input", draw);
playButton.addEventListener("click", () => {
  playButton.textContent = playButton.textContent === "Play" ? "Pause" : "Play";
  play(performance.now());
});
draw();
