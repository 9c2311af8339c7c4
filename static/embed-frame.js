// Runs inside an embed: reports its height to embed.js, and keeps its board current.
(() => {
  const refreshMillis = 10 * 1000;
  // Together with the embed's stale-if-error, this keeps a withdrawn name on screen for ten minutes at most.
  const patienceMillis = 4 * 60 * 1000;

  let confirmedAt = Date.now();
  let shown = document.body.innerHTML;
  /** @type {AbortController | undefined} */
  let request;

  function reportHeight() {
    // Any site that may frame the board may know its height.
    parent.postMessage({ dakaHeight: Math.ceil(document.body.getBoundingClientRect().height) }, "*");
  }

  /** @param {HTMLElement} body */
  function show(body) {
    if (body.innerHTML === shown) return;
    const focused = document.activeElement;
    const links = () => Array.from(document.links);
    const sameAsFocused = (/** @type {Element} */ link) => focused !== null && link.isEqualNode(focused);
    const hadFocus = document.hasFocus();
    document.body.innerHTML = shown = body.innerHTML;
    const successor = hadFocus && links().find(sameAsFocused);
    if (successor) successor.focus({ preventScroll: true });
    reportHeight();
  }

  function dropOverdueBoard() {
    const board = document.getElementById("board");
    if (!board || Date.now() - confirmedAt < patienceMillis) return;
    const notice = document.createElement("p");
    notice.className = "empty";
    notice.textContent = board.dataset.overdue || "";
    board.replaceWith(notice);
    shown = "";
    reportHeight();
  }

  async function refresh() {
    dropOverdueBoard();
    if (document.hidden) return;
    if (request) request.abort();
    if (window.AbortController) request = new AbortController();
    const askedAt = Date.now();
    try {
      // "no-cache" has the browser send its copy's ETag, and hand over that copy on a 304.
      const reply = await fetch(location.href, { cache: "no-cache", signal: request && request.signal });
      if (reply.status === 404) {
        // The board is no longer public.
        confirmedAt = 0;
        dropOverdueBoard();
      }
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      // A proxy's or a hotspot's page may come with a 200 too.
      if (!reply.ok || !page.querySelector("body.embed #board")) return;
      confirmedAt = askedAt;
      show(page.body);
    } catch (_) {
      // The board stays as it is until the next try.
    }
  }

  // A frame shares its history with the article, whose Back button would step through the tabs.
  document.addEventListener("click", (event) => {
    const tab = event.target instanceof Element && event.target.closest("a[target=_self]");
    if (!(tab instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    location.replace(tab.href);
  });

  setInterval(refresh, refreshMillis);
  document.addEventListener("visibilitychange", refresh);
  addEventListener("message", (event) => {
    if (event.source === parent && event.data === "daka:measure") reportHeight();
  });
  addEventListener("resize", reportHeight);
  if (window.ResizeObserver) new ResizeObserver(reportHeight).observe(document.body);
  reportHeight();
})();
