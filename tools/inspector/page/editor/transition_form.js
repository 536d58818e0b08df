// The panel for a transition.
import { itemsOf, jsonOf, keysOf } from "../chart.js";
import { make } from "../dom.js";
import { actionList, itemTools } from "./actions.js";
import { removeTransition, shift } from "./edits.js";
import { change } from "./files.js";
import { button, group, menu, row, section } from "./form.js";
import { focusOn } from "./selection.js";

/** @typedef {import("./form.js").Form} Form */

/**
 * @param {Form} form
 * @param {Pointer} at
 */
function triggerRow(form, at) {
  const { chart } = form;
  const keys = keysOf(chart.at(at));
  const present = ["on", "after", "every", "immediate"].find((key) => key in keys) ?? "";
  const isTimer = (/** @type {string} */ key) => key === "after" || key === "every";
  const choose = (/** @type {string} */ key) => {
    const [event = "go"] = Object.keys(keysOf(chart.at(["events"])));
    const json = { on: JSON.stringify(event), immediate: "true" }[key] ?? "1";
    /** @type {Edit[]} The new key takes the old one's place in the text. */
    const edits = [];
    if (key === "on" && chart.at(["events", event]) === undefined) {
      edits.push({ do: "declare", at: ["events", event], json: "{}" });
    }
    if (present) {
      edits.push(key ? { do: "setKey", at: [...at, present], name: key } : { do: "remove", at: [...at, present] });
    }
    if (key && !(isTimer(key) && isTimer(present))) {
      edits.push({ do: "set", at: [...at, key], json });
    }
    return change("change the trigger", edits);
  };
  /** @type {[string, string][]} */
  const kinds = [
    ["", "Each tick"],
    ["on", "On an event"],
    ["after", "After a time"],
    ["every", "Every so often"],
    ["immediate", "Immediately"],
  ];
  return [
    row("Trigger", menu("Trigger", kinds, present, choose)),
    present === "on" && row("Event", form.value("Event", [...at, "on"], "names", { isNeeded: true })),
    isTimer(present) && row("Seconds", form.value("Seconds", [...at, present], "expression", { isNeeded: true })),
  ];
}

/**
 * @param {Form} form
 * @param {Pointer} at
 * @param {string} source The name of its state.
 */
function targetSection(form, at, source) {
  const keys = keysOf(form.chart.at(at));
  const present = ["pick", "best"].find((key) => key in keys) ?? "to";
  const entries = present === "to" ? [{ to: keys.to ?? source }] : itemsOf(keys[present]).map(keysOf);
  /** @type {(key: string, entry: WrittenObject) => WrittenObject} */
  const entryFor = (key, { to, weight, score }) => ({
    to,
    [key === "best" ? "score" : "weight"]: weight ?? score ?? 1,
  });
  const choose = (/** @type {string} */ key) => {
    const value = key === "to" ? (entries[0]?.to ?? source) : entries.map((entry) => entryFor(key, entry));
    /** @type {Edit[]} */
    const renaming = present in keys ? [{ do: "setKey", at: [...at, present], name: key }] : [];
    return change("change the target", [...renaming, { do: "set", at: [...at, key], json: jsonOf(value) }]);
  };
  /** @type {[string, string][]} */
  const kinds = [
    ["to", "One target"],
    ["pick", "Pick by weight"],
    ["best", "Best score"],
  ];
  const kind = menu("Kind of target", kinds, present, choose);
  if (present === "to") {
    return section("Target", kind, form.value("Target", [...at, "to"], "names", { placeholder: "none: it stays" }));
  }
  const cards = entries.map((_, index) => {
    const place = [...at, present, index];
    const worth = present === "best" ? "score" : "weight";
    const target = form.value("Target", [...place, "to"], "names", { isNeeded: true });
    return group(
      "card",
      group("item", make("span", "verb", "to"), target, itemTools(form, place, "entry")),
      row(worth, form.value(worth, [...place, worth], "expression")),
      present === "best" && row("if", form.value("if", [...place, "if"], "expression")),
    );
  });
  const add = () => {
    const json = jsonOf(entryFor(present, { to: entries[0]?.to ?? source }));
    const onDone = () => focusOn("Target", [...at, present]);
    change("add an entry", [{ do: "append", at: [...at, present], json }], { onDone });
  };
  return section("Target", kind, ...cards, group("buttons", button("+ Entry", add, { label: "Add an entry" })));
}

/**
 * @param {Form} form
 * @param {number} index
 * @returns {import("./form.js").Part[]}
 */
export function transitionForm(form, index) {
  const { chart } = form;
  const { source, at = [] } = chart.transitions[index];
  const keys = keysOf(chart.at(at));
  const place = Number(at.at(-1));
  const count = itemsOf(chart.keysOf(source).transitions).length;
  const resume = (/** @type {string} */ way) =>
    change("change resume", [
      way ? { do: "set", at: [...at, "resume"], json: JSON.stringify(way) } : { do: "remove", at: [...at, "resume"] },
    ]);
  /** @type {[string, string][]} */
  const ways = [
    ["", "No: start over"],
    ["shallow", "Shallow"],
    ["deep", "Deep"],
  ];
  /** @type {(text: string, step: number, disabled: boolean) => HTMLElement} */
  const mover = (text, step, disabled) =>
    button(text, () => shift(chart, at, step, "change the priority"), { key: step < 0 ? "[" : "]", disabled });
  return [
    group(
      "stack heading",
      form.origins([chart.originOf(at)].filter(Boolean)),
      group(
        "buttons",
        make("span", "muted", `Priority ${place + 1} of ${count}`),
        mover("Earlier", -1, place === 0),
        mover("Later", 1, place === count - 1),
        make("span", "gap"),
        button("Delete", () => removeTransition(chart, index), {
          label: "Delete the transition",
          key: "Delete",
          look: "danger",
        }),
      ),
    ),
    section(
      "When",
      false,
      ...triggerRow(form, at),
      row("Guard", form.value("Guard", [...at, "if"], "expression", { placeholder: "a condition" })),
    ),
    targetSection(form, at, chart.states[source].name),
    section("Do", false, actionList(form, [...at, "do"])),
    section(
      "More",
      false,
      row("Resume", menu("Resume", ways, typeof keys.resume === "string" ? keys.resume : "", resume)),
      group(
        "buttons",
        form.flag("Keep time", [...at, "keep_time"]),
        form.flag("External", [...at, "external"]),
        form.flag("Never hold", [...at, "hold"], false),
      ),
      row("Note", form.value("Note", [...at, "note"], "text", { completes: false })),
    ),
  ];
}
