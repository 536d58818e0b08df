// What the page knows, and what the user has chosen.
import { command } from "./server.js";

/** A machine's description, with ways to look things up in it. */
export class Machine {
  /** @param {Description} description */
  constructor(description) {
    this.description = description;
    this.states = description.states;
    this.transitions = description.transitions;
    this.stateByPath = new Map(this.states.map((state, index) => [state.path, index]));
    /** @type {Map<number, number>} */
    this.firstTransition = new Map();
    this.transitions.forEach(({ source }, index) => {
      if (!this.firstTransition.has(source)) {
        this.firstTransition.set(source, index);
      }
    });
  }

  /**
   * -1 if a reload has taken it away.
   * @param {Place} place
   */
  transitionAt({ source = "", place = 0 }) {
    const state = this.stateByPath.get(source) ?? -1;
    const index = (this.firstTransition.get(state) ?? -Infinity) + place;
    return this.transitions[index]?.source === state ? index : -1;
  }

  /** @param {number} index */
  routeOf(index) {
    const { source, to } = this.transitions[index];
    return this.states[source].name + (to ? ` → ${to}` : " (stays)");
  }

  /** @param {number} index */
  conditionOf(index) {
    const { trigger, guard } = this.transitions[index];
    return [trigger, guard && `if ${guard}`].filter(Boolean).join(" ") || "each tick";
  }
}

export const store = {
  /** @type {View | undefined} */
  view: undefined,
  /** @type {Machine | undefined} The watched entity's. */
  machine: undefined,
  /** @type {Frame[]} Consecutive, oldest first. */
  frames: [],
  /** @type {number | undefined} The number of the frame that the user has gone back to. */
  past: undefined,
  /** The transition that is asked about, or -1. */
  chosen: -1,
  /** Draws the page again. */
  changed: () => {},
};

/** Where the frame on show stands in `store.frames`; -1 if there are none. */
export function shownPlace() {
  const last = store.frames.length - 1;
  return store.past === undefined || last < 0 ? last : Math.max(0, Math.min(last, store.past - store.frames[0].number));
}

/** @returns {Frame | undefined} */
export const shownFrame = () => store.frames[shownPlace()];

/**
 * Going to the last frame, or past it, is going back to the present.
 * @param {number} place In `store.frames`.
 */
export function goTo(place) {
  store.past = place < store.frames.length - 1 ? store.frames[Math.max(0, place)]?.number : undefined;
  store.changed();
}

/** @param {number} transition */
export function choose(transition) {
  store.chosen = store.chosen === transition ? -1 : transition;
  store.changed();
}

/** @param {string} path */
export function hasBreakpoint(path) {
  const index = store.machine?.description.index;
  return store.view?.breakpoints.some(({ machine, state }) => machine === index && state === path) ?? false;
}

/** @param {string} path */
export function toggleBreakpoint(path) {
  command("breakpoint", { machine: store.machine?.description.index, state: path, set: !hasBreakpoint(path) });
}

/** The last transition with a target that was taken up to the frame on show, or -1. */
export function lastTransition() {
  const machine = store.machine;
  for (let place = shownPlace(); machine && place >= 0; --place) {
    const taken = store.frames[place].notes
      .filter((note) => note.kind === "transition")
      .map((note) => machine.transitionAt(note))
      .findLast((index) => machine.transitions[index]?.to);
    if (taken !== undefined) {
      return taken;
    }
  }
  return -1;
}
