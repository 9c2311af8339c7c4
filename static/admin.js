// Runs the buttons that need a script. Pages send them hidden, and this reveals them:
//   <button hidden data-copy="ID" data-copied="Copied"> copies the text of the element with that id;
//     while that is aria-busy, it waits for its "daka:ready" event
//   <button hidden data-print> prints the page
(() => {
  const confirmationMillis = 2000;

  /**
   * @param {HTMLElement} source
   * @returns {Promise<boolean>} whether it was copied; if not, it is left selected
   */
  async function copy(source) {
    if (source.hasAttribute("aria-busy")) {
      await new Promise((ready) => source.addEventListener("daka:ready", ready, { once: true }));
    }
    const isField = source instanceof HTMLInputElement || source instanceof HTMLTextAreaElement;
    try {
      await navigator.clipboard.writeText(isField ? source.value : source.innerText);
      return true;
    } catch (_) {
      // Plain HTTP has no clipboard API, and in-app browsers may refuse it.
      const selection = document.getSelection();
      if (isField) source.select();
      else if (selection) selection.selectAllChildren(source);
      return document.execCommand("copy");
    }
  }

  for (const button of document.querySelectorAll("button")) {
    const source = document.getElementById(button.dataset.copy || "");
    const label = button.textContent;
    if (source) {
      button.hidden = false;
      button.addEventListener("click", async () => {
        if (!(await copy(source))) return;
        button.textContent = button.dataset.copied || label;
        setTimeout(() => (button.textContent = label), confirmationMillis);
      });
    } else if ("print" in button.dataset) {
      button.hidden = false;
      button.addEventListener("click", () => window.print());
    }
  }
})();
