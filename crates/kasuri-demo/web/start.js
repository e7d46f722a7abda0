// Starts the demo with miniquad's loader, gl.js.

/** @returns {number} */
function seconds() {
  return performance.now() / 1000;
}

/**
 * @param {Event} event
 * @returns {void}
 */
function preventDefault(event) {
  event.preventDefault();
}

importObject.env.kasuri_seconds = seconds;
canvas.addEventListener("contextmenu", preventDefault);
canvas.focus();
load("kasuri-demo.wasm");
