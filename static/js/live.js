// Keeps #live current. It patches what is there, so scroll positions, focus and open folds stay as they are.

const PAUSE = 1500;
const live = document.getElementById("live");

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const kept = counterpart(child, next);
    if (!kept) {
      old.insertBefore(child, next);
      continue;
    }
    removeBetween(next, kept);
    next = kept.nextSibling;
    patch(kept, child);
  }
  removeBetween(next, null);
}

// An element with an id is looked for further on too, so that a notice that goes does not shift the rest.
function counterpart(fresh, from) {
  for (let old = from; old; old = fresh.id ? old.nextSibling : null) {
    if (old.nodeName === fresh.nodeName && old.id === fresh.id) return old;
  }
  return null;
}

function removeBetween(first, end) {
  while (first !== end) {
    const following = first.nextSibling;
    first.remove();
    first = following;
  }
}

async function poll() {
  const options = { cache: "no-store", headers: { "X-Seen": live.dataset.stamp } };
  try {
    const response = document.hidden ? null : await fetch(location.href, options);
    if (response?.status === 200) {
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("live");
      if (fresh) patch(live, fresh);
      // The sign-in page: the session has ended.
      else location.reload();
    }
    live.classList.toggle("cut-off", Boolean(response) && !response.ok);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    live.classList.add("cut-off");
  } finally {
    setTimeout(poll, PAUSE);
  }
}

setTimeout(poll, PAUSE);
