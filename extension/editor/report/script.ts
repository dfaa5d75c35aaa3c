/** Runs in the page. It posts `PageMessage`s, takes `Regions`, and keeps the keyboard's place when a region is replaced. */
export const SCRIPT = `
  const editor = acquireVsCodeApi();
  const filter = document.getElementById("filter");
  const shown = new Map();

  function postView() {
    const days = Number(document.querySelector("[name=days]:checked").value) || undefined;
    editor.postMessage({ kind: "view", days, filter: filter.value });
  }

  /** Returns a function that finds what has taken the element's place, once its region is replaced. */
  function placeOf(element) {
    const part = element.closest("section[id], nav, #toast");
    if (!part) return () => null;
    const { slot, press } = element.dataset;
    const rows = (within) => [...within.querySelectorAll("tbody tr")];
    const skillOf = (row) => row?.querySelector(".name")?.textContent;
    const position = slot === "more" ? rows(part).length : rows(part).indexOf(element.closest("tr"));
    const skill = skillOf(element.closest("tr"));
    const sameSlot = (within) => within?.querySelector('[data-slot="' + slot + '"]');
    return () => {
      const now = document.getElementById(part.id);
      if (!now || !now.hasChildNodes()) return filter;
      if (!press || position < 0) return sameSlot(now) ?? now.querySelector("h2");
      const all = rows(now);
      const row = [all[position], ...all].find((row) => row && skillOf(row) === skill) ?? all[position] ?? all.at(-1);
      return sameSlot(row) ?? row?.querySelector("button") ?? now.querySelector("h2");
    };
  }

  addEventListener("message", ({ data: regions }) => {
    const focused = document.activeElement;
    const findPlace = placeOf(focused);
    for (const [id, html] of Object.entries(regions)) {
      if (shown.get(id) === html) continue;
      shown.set(id, html);
      const region = document.getElementById(id);
      region.innerHTML = html;
      for (const bar of region.querySelectorAll("[data-share]")) bar.style.setProperty("--share", bar.dataset.share);
    }
    if (!focused.isConnected && document.hasFocus()) findPlace()?.focus({ preventScroll: true });
  });

  addEventListener("click", ({ target, detail }) => {
    const link = target.closest("nav a");
    if (link) document.getElementById(link.getAttribute("href").slice(1)).focus();
    if (target.closest("[data-dismiss]")) dismissToast();
    // The second half of a double click would land on the row that has moved up.
    const press = detail < 2 && target.closest("[data-press]")?.dataset.press;
    if (press) editor.postMessage(JSON.parse(press));
  });

  function dismissToast() {
    const toast = document.getElementById("toast");
    if (toast.contains(document.activeElement)) filter.focus({ preventScroll: true });
    toast.replaceChildren();
    shown.delete("toast");
  }

  addEventListener("input", ({ target }) => {
    if (target.name === "metric") editor.postMessage({ kind: "metric", metric: target.value });
    else postView();
  });

  addEventListener("keydown", (event) => {
    if (event.key === "Escape") dismissToast();
    if (!event.target.matches(".column")) return;
    const { previousElementSibling, nextElementSibling, parentElement } = event.target;
    const next = {
      ArrowLeft: previousElementSibling,
      ArrowRight: nextElementSibling,
      Home: parentElement.firstElementChild,
      End: parentElement.lastElementChild,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    next?.focus();
  });

  // The chart is one stop for the Tab key: the column that last had the focus.
  addEventListener("focusin", ({ target }) => {
    if (!target.matches(".column")) return;
    for (const column of target.parentElement.children) column.tabIndex = column === target ? 0 : -1;
  });

  postView();`;
