/* The pad on which a throw is tapped in or corrected: a hole, then the sphere that is in it. */

function draw(pad) {
  const holes = JSON.parse(pad.dataset.holes);
  const strays = JSON.parse(pad.dataset.strays);
  const chosen = pad.dataset.chosen;
  for (const button of pad.querySelectorAll("[data-hole]")) {
    const { hole, symbol } = button.dataset;
    const chip = holes[hole] && pad.querySelector(`[data-sphere="${holes[hole]}"] .chip`);
    button.textContent = chip ? "" : symbol;
    if (chip) button.append(chip.cloneNode(true));
    button.setAttribute("aria-label", `${hole} hole: ${holes[hole] || "vacant"}`);
    button.setAttribute("aria-pressed", hole === chosen);
  }
  for (const button of pad.querySelectorAll("[data-sphere]")) {
    button.setAttribute("aria-pressed", button.dataset.sphere === (holes[chosen] || ""));
  }
  for (const button of pad.querySelectorAll("[data-stray]")) {
    button.setAttribute("aria-pressed", strays.includes(button.dataset.stray));
  }
  const ask = onlySphere(pad) ? `Tap the hole that ${onlySphere(pad)} is in, if any.` : `What is in the ${chosen} hole?`;
  const asker = pad.querySelector(".pad-ask");
  if (asker.textContent !== ask) asker.textContent = ask;
}

function onlySphere(pad) {
  const spheres = pad.querySelectorAll("[data-sphere]:not(.pad-vacant)");
  return spheres.length === 1 ? spheres[0].dataset.sphere : null;
}

/* There is one of each sphere, so putting it somewhere takes it from wherever it was. */
function put(pad, sphere, hole) {
  const holes = Object.entries(JSON.parse(pad.dataset.holes)).filter(([at, held]) => held && held !== sphere && at !== hole);
  const before = JSON.parse(pad.dataset.strays);
  const strays = before.filter((stray) => stray !== sphere);
  if (sphere && hole) holes.push([hole, sphere]);
  else if (sphere && !before.includes(sphere)) strays.push(sphere);
  pad.dataset.holes = JSON.stringify(Object.fromEntries(holes));
  pad.dataset.strays = JSON.stringify(strays);
  pad.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-pad] button");
  if (!button) return;
  const pad = button.closest("[data-pad]");
  const { hole, sphere, stray } = button.dataset;
  if (hole) pad.dataset.chosen = hole;
  if (hole && onlySphere(pad)) put(pad, onlySphere(pad), hole);
  if (sphere !== undefined) put(pad, sphere, pad.dataset.chosen);
  if (stray) put(pad, stray, null);
  draw(pad);
});

function drawAll() {
  document.querySelectorAll("[data-pad]").forEach(draw);
}

document.addEventListener("tableside:update", drawAll);
drawAll();
