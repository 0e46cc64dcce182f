/* The phone's Tablero board. What a touch means is up to one of the modes in tablero/. */

import { act, toast } from "../phone.js";
import { Arranging } from "./tablero/arranging.js";
import { Moving } from "./tablero/moving.js";
import { NamingGlass } from "./tablero/queen.js";
import { coordinates, fromText } from "./tablero/squares.js";

const pads = new WeakSet();

function mark(element, name, value) {
  if (value) element.dataset[name] = value;
  else delete element.dataset[name];
}

class Pad {
  constructor(element) {
    this.element = element;
    this.before = fromText(element.dataset.glasses);
    const modes = {
      move: () => new Moving(this.before, element.dataset.dice.split(" ").map(Number)),
      arrange: () => new Arranging(element.querySelector("[data-symmetry]")),
    };
    const looking = () => ({ view: { board: this.before }, touch() {} });
    this.play = (modes[element.dataset.tablero] || looking)();
    this.naming = null;
    element.addEventListener("click", (event) => this.click(event.target.closest("button")));
    element.addEventListener("change", () => this.change(() => this.play.clear()));
    this.draw();
  }

  click(button) {
    const { square, tap } = button ? button.dataset : {};
    if (square) this.change(() => (this.naming || this.play).touch(square));
    else if (tap === "again") this.change(() => this.play.clear());
    else if (tap === "done") this.done();
    else if (tap) this.change(() => this.name(tap));
  }

  name(verb) {
    const send = async (action) => {
      this.naming = null;
      await act(action);
    };
    this.naming = this.naming && this.naming.verb === verb ? null : new NamingGlass(verb, this.before, send);
  }

  /* With nothing touched here, Done speaks of the move that the camera is showing, if there is one. */
  done() {
    const seen = document.querySelector('[data-stage="provisional"] form[action="/play/confirm"] button');
    if (seen && !this.play.touched) seen.click();
    else act(this.play.action);
  }

  async change(work) {
    try {
      await work();
    } catch (failure) {
      toast(failure instanceof TypeError ? "The table is not answering. Try again." : failure.message, "refused");
    }
    this.draw();
  }

  draw() {
    const { board, lit = [], steps = {}, drunk = [], paths = [], choices = [], say = "" } = (this.naming || this.play).view;
    const part = (name) => this.element.querySelector(`[data-${name}]`);
    for (const button of this.element.querySelectorAll("[data-square]")) {
      const square = button.dataset.square;
      mark(button, "glass", board[square]);
      mark(button, "steps", steps[square]);
      mark(button, "lit", lit.includes(square));
      mark(button, "drunk", drunk.includes(square));
      const words = [square, board[square] && `${board[square]} glass`, steps[square] && `${steps[square]} steps`];
      button.setAttribute("aria-label", words.filter(Boolean).join(", "));
    }
    const points = (path) => path.map(coordinates).map(([file, rank]) => `${file + 0.5} ${6.5 - rank}`);
    part("trail").setAttribute("d", paths.map((path) => `M${points(path).join("L")}`).join(""));
    part("say").textContent = say;
    part("choices").replaceChildren(...choices.map((choice) => this.button(choice)));
    if (part("moving")) part("moving").hidden = Boolean(this.naming);
    for (const verb of ["toast", "treason"]) {
      part(`tap="${verb}"`).setAttribute("aria-pressed", Boolean(this.naming) && this.naming.verb === verb);
    }
  }

  button({ label, pressed, choose }) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
    if (pressed !== undefined) button.setAttribute("aria-pressed", pressed);
    button.addEventListener("click", () => this.change(choose));
    return button;
  }
}

function wake() {
  const element = document.querySelector("[data-tablero]");
  if (element && !pads.has(element)) pads.add(new Pad(element).element);
}

document.addEventListener("tableside:update", wake);
wake();
