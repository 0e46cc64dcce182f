/* Laying a Tri-bones tile by touch: a place, then a symbol for each side that its neighbours do not settle. */

import { act } from "../phone.js";

/* Turning the drawn tile upside down would swap left and right, so each slot is turned to its own side. */
const TURNS = { up: { left: 120, right: 240, base: 0 }, down: { left: 60, right: 300, base: 180 } };

const slotsOf = (pad) => Array.from(pad.querySelectorAll(".bone-slot"));
const symbolButton = (pad, name) => Array.from(pad.querySelectorAll("[data-symbol]")).find((each) => each.dataset.symbol === name);

function select(pad, chosen) {
  for (const slot of slotsOf(pad)) slot.setAttribute("aria-pressed", slot === chosen);
}

function fill(pad, slot, name) {
  const button = symbolButton(pad, name);
  slot.dataset.holds = button ? name : "";
  slot.querySelector(".bone-chosen").innerHTML = button ? button.querySelector("g").innerHTML : "";
  slot.setAttribute("aria-label", `${slot.dataset.side} side: ${slot.dataset.holds || "empty"}`);
}

function moveOn(pad, fallback) {
  const empty = slotsOf(pad).find((slot) => !slot.dataset.holds);
  select(pad, empty || fallback);
  pad.querySelector("[data-bone=lay]").disabled = Boolean(empty);
}

function showMaker(pad, shown) {
  pad.querySelector(".bone-map").hidden = shown;
  pad.querySelector(".bone-maker").hidden = !shown;
}

function choosePlace(pad, place) {
  const [x, y] = JSON.parse(place.dataset.cell);
  const met = JSON.parse(place.dataset.met);
  const up = (x + y) % 2 === 0;
  pad.dataset.chosen = place.dataset.cell;
  pad.querySelector(".bone-turned").setAttribute("transform", `translate(0 ${up ? 13 : -13})`);
  pad.querySelector(".bone-turned > .bone-face").setAttribute("transform", `rotate(${up ? 0 : 180})`);
  for (const slot of slotsOf(pad)) {
    const beside = met[slot.dataset.side];
    slot.setAttribute("transform", `rotate(${TURNS[up ? "up" : "down"][slot.dataset.side]})`);
    fill(pad, slot, beside === "koraya" ? "" : beside);
  }
  moveOn(pad, slotsOf(pad)[0]);
  showMaker(pad, true);
  pad.querySelector("[data-symbol]").focus({ preventScroll: true });
}

function chooseSymbol(pad, name) {
  const slot = pad.querySelector('.bone-slot[aria-pressed="true"]');
  fill(pad, slot, name);
  moveOn(pad, slot);
}

function lay(pad) {
  const sides = Object.fromEntries(slotsOf(pad).map((slot) => [slot.dataset.side, slot.dataset.holds]));
  act({ do: pad.dataset.do, cell: JSON.parse(pad.dataset.chosen || "[0,0]"), sides });
}

function press(target) {
  const pad = target.closest("details.bones");
  const control = pad && target.closest("[data-cell], [data-side], [data-symbol], [data-bone]");
  if (!control) return;
  if (control.dataset.cell) choosePlace(pad, control);
  else if (control.dataset.side) select(pad, control);
  else if (control.dataset.symbol) chooseSymbol(pad, control.dataset.symbol);
  else if (control.dataset.bone === "back") showMaker(pad, false);
  else lay(pad);
}

document.addEventListener("click", (event) => press(event.target));

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(".bones g[role=button]") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  press(event.target);
});

/* A layout that is wider than the phone opens on its middle. */
function centre() {
  for (const map of document.querySelectorAll("details[open] .bone-scroll:not([data-centred])")) {
    map.dataset.centred = "";
    map.scrollLeft = (map.scrollWidth - map.clientWidth) / 2;
  }
}

document.addEventListener("tableside:update", centre);
document.addEventListener("toggle", centre, true);
