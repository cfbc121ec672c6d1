// Says so if the browser is too old. This file is in old JavaScript, so that any browser can run it.

(function () {
  // The smallest WebAssembly modules that use vectors, and that use exceptions.
  var start = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10];
  var modules = [[9, 1, 7, 0, 65, 0, 253, 15, 26, 11], [8, 1, 6, 0, 6, 64, 25, 11, 11]];
  function runs(code) {
    return WebAssembly.validate(new Uint8Array(start.concat(code)));
  }
  if (window.WebAssembly && window.Worker && modules.every(runs) && CSS.supports("color", "light-dark(red, red)")) return;

  var message = document.createElement("p");
  message.id = "too-old";
  message.setAttribute("role", "alert");
  message.textContent = "This browser is too old for sunkcost, or has WebAssembly turned off. Use one from mid-2024 or later.";
  document.body.insertBefore(message, document.querySelector("main"));
})();
