// @ts-check
// Keeps a page current: it fetches the page again when the ledger changes, and patches only what
// differs, so that focus, scroll, selections and typed text stay. Pages work without it.

/** The least time between two fetches, however many changes there are. */
const restMs = 1000;
/** The most: the head moves, and an indexer goes quiet, without an entry in the feed. */
const idleMs = 5000;
/** A server that takes longer counts as gone. */
const patienceMs = 15000;

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const notice = /** @type {HTMLElement} */ (document.getElementById("disconnected"));

/**
 * @param {Node} node
 * @returns {string} its id, or "" if it has none
 */
const idOf = (node) => (node instanceof Element ? node.id : "");

/**
 * Makes a node of the page equal to a fresh one. No node that stays is ever moved, since that would blur it.
 * @param {Node} shown
 * @param {Node} fresh
 */
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (!(shown instanceof Element && fresh instanceof Element)) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const { name } of [...shown.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }

  const spare = [...shown.childNodes];
  const wanted = new Set([...fresh.childNodes].map(idOf));
  for (const child of [...fresh.childNodes]) {
    // A match is never sought beyond a node that is still wanted.
    const at = spare.findIndex((old) => same(old, child) || (idOf(old) !== "" && wanted.has(idOf(old))));
    if (at < 0 || !same(spare[at], child)) {
      shown.insertBefore(child, spare[0] ?? null);
      continue;
    }
    for (const skipped of spare.splice(0, at)) skipped.remove();
    patch(/** @type {Node} */ (spare.shift()), child);
  }
  for (const gone of spare) gone.remove();
}

/**
 * @param {Node} a
 * @param {Node} b
 * @returns {boolean}
 */
const same = (a, b) => a.nodeName === b.nodeName && idOf(a) === idOf(b);

/** Names the page's deployment in its address, so that fetching or reloading it gives the same one after another has appeared. */
function keepDeployment() {
  const { chain, registry } = page.dataset;
  const query = new URLSearchParams(location.search);
  if (!chain || !registry || (query.get("chain_id") && query.get("registry"))) return;
  query.set("chain_id", chain);
  query.set("registry", registry);
  history.replaceState(null, "", `?${query}${location.hash}`);
}

/** @returns {Promise<boolean>} whether the server answered with a page of the ledger */
async function refresh() {
  try {
    const reply = await fetch(location.href, { signal: AbortSignal.timeout(patienceMs) });
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("page");
    if (!fresh || reply.status >= 500) return false;
    patch(page, fresh);
    keepDeployment();
    return true;
  } catch {
    return false;
  }
}

/**
 * Waits for the first change after what the page shows. The feed is closed at once, so a flood costs one message.
 * @returns {Promise<void>}
 */
function change() {
  return new Promise((resolve) => {
    const feed = page.dataset.changes ? new EventSource(page.dataset.changes) : null;
    const timer = setTimeout(done, idleMs);
    function done() {
      clearTimeout(timer);
      feed?.close();
      resolve();
    }
    feed?.addEventListener("message", done);
    feed?.addEventListener("error", done);
  });
}

/** @returns {Promise<never>} */
async function follow() {
  const since = /** @type {HTMLTimeElement} */ (notice.querySelector("time"));
  for (;;) {
    if (notice.hidden) since.textContent = new Date().toLocaleTimeString();
    await new Promise((resolve) => setTimeout(resolve, restMs));
    // A hidden tab gets no frames, so it asks for nothing.
    await new Promise(requestAnimationFrame);
    await change();
    notice.hidden = await refresh();
  }
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  /** @type {HTMLInputElement} */ (document.querySelector("#search input")).select();
});

keepDeployment();
if (!("still" in page.dataset)) follow();
