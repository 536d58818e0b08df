// The header, breakpoints, faults and problems, the theme, and the keys that work anywhere.
import {
  buttonRow,
  byId,
  fileAndLine,
  fill,
  find,
  grouped,
  make,
  seconds,
  setOptions,
  setText,
  syncRows,
} from "./dom.js";
import { command } from "./server.js";
import { goTo, shownFrame, shownPlace, store } from "./store.js";

const speeds = [0.02, 0.1, 0.25, 0.5, 1, 2, 4, 16];
const reloadShownFor = 4000; // ms

const speed = find("speed", HTMLSelectElement);
const breakForAll = find("break-for-all", HTMLInputElement);
const breakOnFault = find("break-on-fault", HTMLInputElement);

let reload = { revision: 0, time: -Infinity };

/**
 * @param {View} view
 * @returns {[look: string, text: string]}
 */
function statusOf(view) {
  if (view.revision !== reload.revision) {
    reload = { revision: view.revision, time: reload.revision === 0 ? -Infinity : performance.now() };
  }
  const news = performance.now() - reload.time < reloadShownFor ? " · reloaded" : "";
  if (document.body.classList.contains("lost")) {
    return ["stopped", "Not connected"];
  }
  if (store.past !== undefined) {
    return ["past", view.paused ? "Looking back" : "Looking back; the game runs on"];
  }
  if (view.paused) {
    return view.reason ? ["stopped", `Stopped: ${view.reason}${news}`] : ["", `Paused${news}`];
  }
  return ["running", `Running${news}`];
}

/** @param {View} view */
function renderHeader(view) {
  const [look, text] = statusOf(view);
  const { tick, time } = (store.past === undefined ? undefined : shownFrame()) ?? view;
  byId("status").className = `pill ${look}`;
  setText(byId("status"), text);
  setText(byId("title"), view.title || "inspector");
  setText(byId("pause"), view.paused ? "Run" : "Pause");
  setText(byId("clock"), `tick ${grouped(tick)} · ${seconds(time)}`);
  if (speed !== document.activeElement) {
    speed.value = String(view.speed);
  }
}

/** @param {View} view */
function renderBreakpoints(view) {
  syncRows(
    byId("breakpoints"),
    view.breakpoints,
    ({ machine, state }) => `${machine} ${state}`,
    ({ machine, state }) =>
      buttonRow(
        () => command("breakpoint", { machine, state, set: false }),
        make("span", "", view.machines.length > 1 ? `${view.machines[machine]?.name}: ${state}` : state),
        make("span", "end", "remove"),
      ),
  );
  // A view that was on its way while the box was clicked must not undo the click.
  for (const [box, isOn] of /** @type {const} */ ([
    [breakForAll, view.breakForAll],
    [breakOnFault, view.breakOnFault],
  ])) {
    if (box.dataset.shown !== String(isOn)) {
      box.dataset.shown = String(isOn);
      box.checked = isOn;
    }
  }
}

/** @param {View} view */
function renderTrouble({ faults, problems }) {
  byId("fault-section").hidden = faults.length === 0;
  syncRows(
    byId("faults"),
    faults,
    ({ file, line }) => `${file}:${line}`,
    ({ message }) => {
      /** @type {HTMLElement} */
      const row = buttonRow(
        () => command("watch", { entity: row.dataset.entity }),
        make("span", "", message),
        make("span", "muted"),
      );
      row.children[0].classList.add("wraps");
      return row;
    },
    (row, { file, line, entity, name, tick, count }) => {
      row.dataset.entity = entity;
      const times = count > 1 ? `${grouped(count)} times, last ` : "";
      setText(row.children[0].children[1], `${fileAndLine(file, line)} · ${times}${name} in tick ${grouped(tick)}`);
    },
  );
  byId("problems").hidden = problems.length === 0;
  fill(byId("problems"), problems, () => [
    make("strong", "", problems.length === 1 ? "1 problem" : `${problems.length} problems`),
    ...problems.map((problem) => make("pre", "", problem)),
  ]);
}

export function renderControls() {
  if (store.view) {
    renderHeader(store.view);
    renderBreakpoints(store.view);
    renderTrouble(store.view);
  }
}

function togglePause() {
  command("control", { paused: !store.view?.paused });
  goTo(Infinity);
}

function stepOn() {
  if (store.past === undefined) {
    command("control", { step: true });
  } else {
    goTo(shownPlace() + 1);
  }
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  setText(byId("theme"), isDark ? "Light" : "Dark");
  store.changed();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  /** @type {Record<string, () => void>} */
  const shortcuts = {
    " ": togglePause,
    ".": stepOn,
    ",": () => goTo(shownPlace() - 1),
    l: () => goTo(Infinity),
    "/": () => byId("search").focus(),
  };
  const ownsKey = event.key === " " ? "input, select, button" : "input:not([type=range], [type=checkbox]), select";
  const isTyping = event.target instanceof Element && event.target.matches(ownsKey);
  if (event.key in shortcuts && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    shortcuts[event.key]();
  }
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.addEventListener("change", () => setTheme(systemIsDark.matches));
setTheme(systemIsDark.matches);
byId("theme").addEventListener("click", () => setTheme(document.documentElement.dataset.theme !== "dark"));

setOptions(
  speed,
  speeds.map((factor) => [String(factor), `${factor}× speed`]),
);
speed.addEventListener("change", () => command("control", { speed: Number(speed.value) }));
breakForAll.addEventListener("change", () => command("control", { breakForAll: breakForAll.checked }));
breakOnFault.addEventListener("change", () => command("control", { breakOnFault: breakOnFault.checked }));
byId("pause").addEventListener("click", togglePause);
byId("step").addEventListener("click", stepOn);
document.addEventListener("keydown", onKey);
