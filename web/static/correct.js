/* Correcting a play: every change is previewed, and only what was previewed can be saved. */

import { collect, post } from "./phone.js";

const form = document.getElementById("fix");
let previewed = null;
let latest = 0;

async function preview(action) {
  const verdict = document.getElementById("verdict");
  const maker = document.getElementById("maker");
  const change = { action, player: (action && maker && maker.value) || null };
  const asked = ++latest;
  previewed = null;
  verdict.querySelector("button").disabled = true;
  const answer = await post(`${form.dataset.entry}/preview`, change);
  if (asked !== latest) return;
  verdict.hidden = !answer;
  if (!answer) return;
  document.getElementById("preview").innerHTML = answer.html;
  previewed = { ...change, revision: answer.revision };
  verdict.querySelector("button").disabled = false;
}

if (form) {
  form.addEventListener("input", () => form.checkValidity() && preview(collect(form, form.dataset.action)));
  document.getElementById("strike").addEventListener("click", () => preview(null));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const change = previewed;
    previewed = null;
    // If the match has moved on since the preview, show what the correction would do now.
    if (change && !(await post(`${form.dataset.entry}/correct`, change))) setTimeout(preview, 1500, change.action);
  });
}
