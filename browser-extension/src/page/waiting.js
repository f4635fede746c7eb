// Waits for the page to catch up.

/**
 * Resolves once the document has stopped changing, or has had long enough.
 * @param {number} quietMs
 * @param {number} limitMs
 * @param {boolean} isDrawn if so, what the page has put off until its next frame counts too
 */
async function stillness(quietMs, limitMs, isDrawn) {
  const nextFrame = drawn(isDrawn ? 1 : 0);
  let changed = true;
  const observer = new MutationObserver(() => {
    changed = true;
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  for (const end = performance.now() + limitMs; changed && performance.now() < end; ) {
    changed = false;
    await Promise.all([new Promise((resume) => setTimeout(resume, quietMs)), nextFrame]);
  }
  observer.disconnect();
}

async function drawn(frames = 3) {
  for (let left = frames; left > 0; left--) {
    await new Promise((resume) => {
      requestAnimationFrame(resume);
      setTimeout(resume, 100);
    });
  }
}
