// Pages read well without this script. It lights paths, and spares MathJax the maths that is folded away.
(() => {
  "use strict";

  function light(path, on) {
    const picture = path.closest(".docalc-figure").querySelector("svg");
    const mark = (kind, numbers, look) => {
      const shapes = picture.querySelectorAll(`.docalc-${kind}`);
      for (const number of numbers.split(" ")) shapes[number]?.classList.toggle(`docalc-${look}`, on);
    };
    mark("edge", path.dataset.edges, "pointed");
    mark("node", path.dataset.nodes, "pointed");
    mark("node", path.dataset.blockers, "blocker");
    path.classList.toggle("docalc-pointed", on);
    picture.classList.toggle("docalc-pointing", on);
  }

  let lit = null;

  function pointAt(element) {
    const path = element?.closest?.(".docalc-path[data-edges]") ?? null;
    if (path === lit) return;
    if (lit) light(lit, false);
    if (path) light(path, true);
    lit = path;
  }

  document.addEventListener("pointerover", ({ target }) =>
    pointAt(target.closest(".docalc-path") ?? document.activeElement),
  );
  document.addEventListener("focusin", ({ target }) => pointAt(target));
  document.addEventListener("focusout", () => pointAt(null));

  // Most of a page's maths is in folds. Typesetting it there is slow, and MathJax can't measure it.
  if (!document.querySelector('script[src*="mathjax" i]')) return;

  // Typesetting moves a lemma that a link has just led to, unless the reader has moved on by then.
  let movedOn = false;
  for (const kind of ["wheel", "pointerdown", "keydown"]) {
    window.addEventListener(kind, () => (movedOn = true), { once: true, passive: true });
  }
  window.addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    if (!movedOn) document.querySelector(':target[id^="do-"]')?.scrollIntoView({ behavior: "instant" });
  });

  const waiting = new Map();
  for (const fold of document.querySelectorAll(".docalc-fold")) {
    if (fold.parentElement.open || fold.querySelector("mjx-container")) continue;
    const pairs = [...fold.querySelectorAll(".math")].map((maths) => [new Text(), maths]);
    for (const [standIn, maths] of pairs) maths.replaceWith(standIn);
    waiting.set(fold, pairs);
  }

  let queue = Promise.resolve();
  const opened = [];

  function reveal(fold) {
    if (!waiting.has(fold)) return;
    for (const [standIn, maths] of waiting.get(fold)) standIn.replaceWith(maths);
    waiting.delete(fold);
    // If MathJax hasn't started yet, it will find this maths by itself.
    window.MathJax?.Hub?.Queue(["Typeset", MathJax.Hub, fold]);
    // Folds that open together are typeset together, since each call restyles the whole page.
    if (opened.push(fold) > 1) return;
    queue = queue
      .then(() => window.MathJax?.startup?.promise)
      .then(() => new Promise((resume) => setTimeout(resume)))
      .then(() => opened.splice(0))
      .then((folds) => window.MathJax?.typesetPromise?.(folds))
      .catch(console.error);
  }

  function revealOpened({ target }) {
    if (target.matches("details[open]")) reveal(target.lastElementChild);
    else if (target.matches("input:checked")) reveal(target.nextElementSibling?.nextElementSibling);
    else reveal(target);
  }

  document.addEventListener("toggle", revealOpened, true);
  document.addEventListener("change", revealOpened);
  // A browser restores the reader's answers on going back, and sends no event for it.
  window.addEventListener("pageshow", () => {
    for (const target of document.querySelectorAll(".docalc-choices > :checked")) revealOpened({ target });
  });
})();
