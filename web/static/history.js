/* Choosing a period or a game shows it at once. */

document.addEventListener("change", (event) => event.target.closest("form[data-choose]")?.submit());
