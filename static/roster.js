// Keeps a roster preview's totals in step with its boxes, by asking the server for the same preview.
(() => {
  const form = document.querySelector("form#plan");
  const update = document.querySelector("#update");
  if (!(form instanceof HTMLFormElement) || !(update instanceof HTMLButtonElement)) return;
  const apply = document.querySelector("#apply");
  let latest = 0;

  /** @param {boolean} waiting */
  function hold(waiting) {
    if (apply instanceof HTMLButtonElement) apply.disabled = waiting;
  }

  /** @param {Element} totals */
  function digestIn(totals) {
    const field = totals.querySelector('[name="_confirm"]');
    return field && field.getAttribute("value");
  }

  form.addEventListener("change", async () => {
    const request = ++latest;
    const fields = new URLSearchParams();
    new FormData(form).forEach((value, name) => fields.append(name, String(value)));
    hold(true);
    try {
      const reply = await fetch(update.formAction, { method: "POST", body: fields });
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      const totals = document.querySelector("#totals");
      const fresh = page.querySelector("#totals");
      if (request !== latest) return;
      if (!totals || !fresh) throw new Error("the reply is no preview");
      // Another digest means that the lists on this page are out of date too, and Apply must not agree to unseen ones.
      if (digestIn(fresh) !== digestIn(totals)) return update.click();
      totals.innerHTML = fresh.innerHTML;
      hold(false);
    } catch (_) {
      // On a failure, submit the form, so that the full page shows the error.
      if (request === latest) update.click();
    }
  });
})();
