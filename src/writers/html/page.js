// Shows the page's data in the view of its kind.
"use strict";

// By kind: a function from the data to an element. Each view's script adds its own.
pps.views = {};

// Replaces what the page shows.
pps.show = (element) => document.getElementById("view").replaceChildren(element);

document.addEventListener("DOMContentLoaded", () => {
  const { kind, data } = JSON.parse(document.getElementById("data").textContent);
  pps.show(pps.views[kind](data));
});
