/* A board is an object of square: "full" or "empty", as in a match file. */

const FILES = "abcdefg";

export const coordinates = (square) => [FILES.indexOf(square[0]), Number(square[1]) - 1];
export const squareAt = ([file, rank]) => FILES[file] + (rank + 1);
export const holding = (board, state) => Object.keys(board).filter((square) => board[square] === state);

/* The text form has the full glasses in capitals. */
export function fromText(text) {
  const board = {};
  for (const word of text.split(" ")) board[word.toLowerCase()] = word === word.toLowerCase() ? "empty" : "full";
  return board;
}

export function toText(board) {
  return Object.keys(board).map((square) => (board[square] === "full" ? square.toUpperCase() : square)).join(" ");
}
