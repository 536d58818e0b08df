// Asks the game for its state, over and over, and draws it.
import { renderControls } from "./controls.js";
import { renderDetails } from "./details.js";
import { renderDiagram } from "./diagram.js";
import { byId, setText } from "./dom.js";
import { renderEntities } from "./entities.js";
import { call, Refusal } from "./server.js";
import { Machine, store } from "./store.js";
import { renderTimeline } from "./timeline.js";
import { renderWhy } from "./why.js";

let isDrawingDue = false;

store.changed = () => {
  if (!isDrawingDue) {
    isDrawingDue = true;
    requestAnimationFrame(() => {
      isDrawingDue = false;
      for (const render of [renderControls, renderDiagram, renderEntities, renderDetails, renderWhy, renderTimeline]) {
        render();
      }
    });
  }
};

/**
 * The page keeps the frames that the game keeps, so its history is bounded too.
 * @param {View} view
 */
function takeFrames({ watched }) {
  const kept = store.frames.filter((frame) => frame.number >= (watched?.firstFrame ?? Infinity));
  store.past = kept.length > 0 ? store.past : undefined;
  store.frames = [...kept, ...(watched?.frames ?? [])];
}

async function poll() {
  const known = store.machine?.description;
  /** @type {View} */
  const view = await call("view", {
    wait: store.view !== undefined,
    nextFrame: (store.frames.at(-1)?.number ?? -1) + 1,
    revision: known?.revision,
    machine: known?.index,
    transition: store.chosen >= 0 ? store.chosen : undefined,
  });
  const machine = view.watched?.machine ?? 0;
  if (view.machines.length > 0 && (machine !== known?.index || view.revision !== known.revision)) {
    store.machine = new Machine(await call("machine", { machine }));
    store.chosen = -1;
  }
  takeFrames(view);
  store.view = view;
}

/** @param {unknown} error */
function describeLoss(error) {
  const status = error instanceof Refusal ? error.status : 0;
  if (status === 503) {
    return "The game is not answering: it may be loading, or stopped in a debugger. Trying again…";
  }
  if (status === 403) {
    return "This address is out of date. Open the one that the game printed when it last started.";
  }
  return "The connection to the game is lost. This is what it last showed. Trying again…";
}

async function run() {
  for (;;) {
    const loss = await poll().then(() => "", describeLoss);
    document.body.classList.toggle("lost", loss !== "");
    byId("lost").hidden = loss === "";
    setText(byId("lost"), loss);
    store.changed();
    if (loss) {
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}

run();
