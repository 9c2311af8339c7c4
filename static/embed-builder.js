// Updates the builder's preview and snippets as its options change. The server renders both.
(() => {
  const options = document.forms.namedItem("options");
  if (!options) return;
  let latest = "";
  const snippets = Array.from(document.querySelectorAll("textarea")).filter((field) => field.closest(".snippet"));

  /**
   * @param {string} address
   * @returns {Promise<boolean>} false if only a whole page can show the outcome
   */
  async function update(address) {
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    if (address !== latest) return true;
    for (const [id, attribute] of [["preview", "src"], ["origins", "action"]]) {
      const [shown, fresh] = [document.getElementById(id), page.getElementById(id)];
      if (!shown || !fresh) return false;
      shown.setAttribute(attribute, fresh.getAttribute(attribute) || "");
    }
    for (const snippet of snippets) {
      const fresh = page.getElementById(snippet.id);
      if (!fresh) return false;
      snippet.value = fresh.textContent || "";
      snippet.removeAttribute("aria-busy");
      snippet.dispatchEvent(new Event("daka:ready"));
    }
    history.replaceState(null, "", address);
    return true;
  }

  options.addEventListener("change", async () => {
    // Until the new snippets arrive there is nothing to copy, so the copy buttons wait.
    for (const snippet of snippets) {
      snippet.value = "";
      snippet.setAttribute("aria-busy", "true");
    }
    latest = "";
    if (!options.reportValidity()) return;
    const fields = Array.from(new FormData(options), ([name, value]) => [name, String(value)]);
    latest = options.action + "?" + new URLSearchParams(fields);
    if (!(await update(latest).catch(() => false))) options.submit();
  });
})();
