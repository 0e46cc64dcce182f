/* Sends a page's taps and forms to the server, each of them once. */

const TOAST_MS = 5000;
const RETRIES = 2;
/* When the game moves on, the next prompt appears under a thumb that was aimed at the last one. */
const SETTLE_MS = 450;

const timers = {};
let busy = false;

function later(name, milliseconds, work) {
  clearTimeout(timers[name]);
  timers[name] = setTimeout(work, milliseconds);
}

export function toast(text, kind = "said") {
  const box = document.getElementById("toast");
  box.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  box.className = kind;
  later("toast", TOAST_MS, () => (box.textContent = ""));
}

function promptId() {
  const holder = document.querySelector("[data-prompt]");
  return holder ? holder.dataset.prompt : "";
}

/* crypto.randomUUID does not exist over plain http. */
function newKey() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");
}

function request(body) {
  const headers = { Accept: "application/json", "Idempotency-Key": newKey(), "Prompt-Id": promptId() };
  if (body instanceof FormData || body instanceof URLSearchParams) return { method: "POST", headers, body };
  headers["Content-Type"] = "application/json";
  return { method: "POST", headers, body: JSON.stringify(body === undefined ? {} : body) };
}

/* A try whose answer was lost on the Wi-Fi is sent again under the same key, so it still counts once. */
async function deliver(url, options) {
  for (let tries = 0; ; tries++) {
    try {
      return await fetch(url, options);
    } catch (failure) {
      if (tries === RETRIES) throw failure;
      await new Promise((resume) => setTimeout(resume, 600));
    }
  }
}

/* Posts a form or a JSON value. Resolves to the answer, or to null once the refusal has been shown. */
export async function post(url, body) {
  let response, answer;
  try {
    response = await deliver(url, request(body));
    answer = await response.json();
  } catch (failure) {
    toast("The table is not answering. Check the Wi-Fi, and try again.", "refused");
    return null;
  }
  toast(answer.error || answer.said || "", response.ok ? "said" : "refused");
  if (answer.go) location.assign(answer.go);
  return response.ok ? answer : null;
}

function settle() {
  document.body.classList.add("settling");
  later("settle", SETTLE_MS, () => document.body.classList.remove("settling"));
}

async function once(url, body) {
  if (busy) return null;
  busy = true;
  document.body.classList.add("sending");
  try {
    return await post(url, body);
  } finally {
    busy = false;
    document.body.classList.remove("sending");
    settle();
  }
}

export async function act(action, url = "/api/actions") {
  return (await once(url, action)) !== null;
}

/* A form's inputs laid over an action. "a.b" and "a[0]" nest, and a pad adds its holes and strays. */
export function collect(form, base) {
  const action = JSON.parse(base);
  for (const input of form.querySelectorAll("input[name], select[name]")) {
    if (input.value === "" || (["radio", "checkbox"].includes(input.type) && !input.checked)) continue;
    const value = input.type === "number" || "number" in input.dataset ? Number(input.value) : input.value.trim();
    const nested = input.name.match(/^(\w+)(?:\.(.+)|\[(\d+)\])$/);
    if (!nested) action[input.name] = value;
    else (action[nested[1]] = action[nested[1]] || (nested[3] ? [] : {}))[nested[2] || nested[3]] = value;
  }
  const pad = form.querySelector("[data-pad]");
  if (pad) Object.assign(action, { holes: JSON.parse(pad.dataset.holes), strays: JSON.parse(pad.dataset.strays) });
  return action;
}

function confirmed(element) {
  return !element.dataset.confirm || confirm(element.dataset.confirm);
}

function fieldsOf(form, submitter) {
  const fields = new FormData(form);
  if (submitter && submitter.name) fields.append(submitter.name, submitter.value);
  return form.querySelector("input[type=file]") ? fields : new URLSearchParams(fields);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-act]");
  if (button && confirmed(button)) act(JSON.parse(button.dataset.act));
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-send], [data-act]")) return;
  event.preventDefault();
  if (!confirmed(form)) return;
  const body = form.dataset.act ? collect(form, form.dataset.act) : fieldsOf(form, event.submitter);
  const answer = await once(form.getAttribute("action") || "/api/actions", body);
  if (answer && form.dataset.said) toast(form.dataset.said);
  if (answer && !answer.go && form.closest("[data-keep]")) form.reset();
});

let shownPrompt = promptId();
document.addEventListener("tableside:update", () => {
  if (promptId() !== shownPrompt) settle();
  shownPrompt = promptId();
});

/* An MJPEG picture would hold a connection, and not come back after a restart. */
async function poll(image) {
  const old = image.src;
  try {
    if (!document.hidden && document.body.dataset.live !== "no") {
      const response = await fetch(image.dataset.poll);
      image.hidden = response.status !== 200;
      if (!image.hidden) {
        image.src = URL.createObjectURL(await response.blob());
        await image.decode();
        URL.revokeObjectURL(old);
      }
    }
  } catch (failure) {
    image.hidden = true;
  }
  if (image.isConnected) setTimeout(poll, Number(image.dataset.every || 500), image);
  else delete image.dataset.polling;
}

function startPolling() {
  for (const image of document.querySelectorAll("img[data-poll]:not([data-polling])")) {
    image.dataset.polling = "";
    poll(image);
  }
}

document.addEventListener("tableside:update", startPolling);
startPolling();
