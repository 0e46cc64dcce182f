/* Naming the glass for a toast or for treason. It looks the same whether or not the rules will allow it. */

import { holding } from "./squares.js";

export class NamingGlass {
  constructor(verb, board, send) {
    this.verb = verb;
    this.board = board;
    this.send = send;
    this.sixFull = verb === "toast" && holding(board, "empty").length === 1;
    this.glasses = holding(board, this.sixFull ? "full" : "empty");
  }

  async touch(square) {
    if (this.glasses.includes(square)) await this.send({ do: this.verb, [this.verb === "toast" ? "glass" : "spare"]: square });
  }

  get view() {
    const decline = { label: "Toast with no glass", choose: () => this.send({ do: "toast" }) };
    const toast = this.sixFull ? "Touch the glass to empty and refill." : "Touch the glass to fill.";
    const say = this.verb === "toast" ? toast : "Touch the one glass that stays empty.";
    return { board: this.board, lit: this.glasses, say, choices: this.sixFull ? [decline] : [] };
  }
}
