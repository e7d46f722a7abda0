// Starts the demo with miniquad's loader, gl.js.

/** @returns {number} */
function seconds() {
  return performance.now() / 1000;
}

/**
 * @param {Event} event
 * @returns {void}
 */
function keepFromBrowser(event) {
  event.preventDefault();
}

importObject.env.kasuri_seconds = seconds;
canvas.addEventListener("contextmenu", keepFromBrowser);
canvas.focus();
load("kasuri-demo.wasm");
