// Updates the builder's preview and snippets as its options change. The server still makes both.
(() => {
  const options = document.forms.namedItem("options");
  if (!options) return;
  let latest = "";

  /**
   * @param {string} address
   * @returns {Promise<boolean>} false if only a whole page can show the outcome
   */
  async function update(address) {
    const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
    if (address !== latest) return true;
    for (const [id, attribute] of [["preview", "src"], ["origins", "action"], ["embed_fitted"], ["embed_plain"]]) {
      const [shown, fresh] = [document.getElementById(id), page.getElementById(id)];
      if (!shown || !fresh) return false;
      if (attribute) shown.setAttribute(attribute, fresh.getAttribute(attribute) || "");
      else shown.textContent = fresh.textContent;
    }
    history.replaceState(null, "", address);
    return true;
  }

  options.addEventListener("change", async () => {
    if (!options.reportValidity()) return;
    const fields = Array.from(new FormData(options), ([name, value]) => [name, String(value)]);
    latest = options.action + "?" + new URLSearchParams(fields);
    if (!(await update(latest).catch(() => false))) options.submit();
  });
})();
