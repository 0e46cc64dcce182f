/* The form that starts a game: picking regulars, adding seats, and sets of house rules. */

import { post } from "./phone.js";

const form = document.getElementById("start");
const names = document.getElementById("names");

function seats() {
  return Array.from(names.querySelectorAll("input"));
}

/* There is always one empty seat, while the game has room for it. */
function refresh() {
  const taken = seats().map((seat) => seat.value.trim());
  if (!taken.includes("") && taken.length < Number(form.dataset.most)) {
    const seat = names.appendChild(seats()[0].cloneNode());
    seat.value = "";
    seat.placeholder = `Player ${taken.length + 1}`;
    seat.setAttribute("aria-label", seat.placeholder);
  }
  for (const button of form.querySelectorAll("[data-regular]")) {
    button.setAttribute("aria-pressed", taken.includes(button.dataset.regular));
  }
}

function pick(name) {
  const own = seats().find((seat) => seat.value.trim() === name);
  const free = seats().find((seat) => !seat.value.trim());
  if (own) own.value = "";
  else if (free) free.value = name;
  refresh();
}

function markPreset(chosen) {
  for (const button of form.querySelectorAll("[data-preset]")) button.setAttribute("aria-pressed", button === chosen);
}

function usePreset(button) {
  const options = JSON.parse(button.dataset.preset);
  for (const input of form.querySelectorAll("[name^=option-]")) {
    const value = options[input.name.slice("option-".length)];
    const standard = input.options ? input.querySelector("[selected]").value : input.defaultValue;
    if (input.type === "checkbox") input.checked = value === undefined ? input.defaultChecked : value;
    else input.value = value === undefined ? standard : value;
  }
  markPreset(button);
}

form.addEventListener("input", (event) => {
  if (event.target.name.startsWith("option-")) markPreset(null);
  refresh();
});

/* A phone's keyboard has Go where people expect Next, and a game started early is a nuisance. */
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input")) return;
  const next = event.target.name === "player" && event.target.value.trim() && event.target.nextElementSibling;
  if (next) next.focus();
  if (event.target.name === "name") document.getElementById("save-rules").click();
  if (next || event.target.name === "name") event.preventDefault();
});

form.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  if (button.dataset.regular) pick(button.dataset.regular);
  if (button.dataset.preset) usePreset(button);
  if (button.id === "save-rules") post(`${form.getAttribute("action")}/house-rules`, new URLSearchParams(new FormData(form)));
});
