// Leaves a personal page if a child has been signed out on this device since it was loaded.
// The Back button and other tabs can show such a page without asking the server.
(() => {
  /** @returns {string | undefined} the cookie that every sign-out changes */
  const mark = () => document.cookie.split("; ").find((cookie) => cookie.startsWith("daka_signout="));
  const markAtLoad = mark();

  function leaveIfSignedOut() {
    if (!mark() || mark() === markAtLoad) return;
    document.body.textContent = ""; // at once, since the next page may be slow or never come
    location.replace("/");
  }

  addEventListener("pageshow", leaveIfSignedOut);
  addEventListener("focus", leaveIfSignedOut);
  document.addEventListener("visibilitychange", leaveIfSignedOut);
})();
