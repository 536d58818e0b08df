// The panel for the machine as a whole: its states at the top, and all that it declares.
import { isObject, itemsOf, jsonOf, keysOf, textOf } from "../chart.js";
import { actionList } from "./actions.js";
import { freeName } from "./edits.js";
import { change } from "./files.js";
import { button, group, row, section, spellings, valueText } from "./form.js";
import { nameField, remover, typedNames } from "./names.js";
import { focusOn } from "./selection.js";
import { childrenSection } from "./state_form.js";
import { tableRows } from "./table_form.js";

/** @typedef {import("./form.js").Form} Form */

/** @param {Written | undefined} value */
function typeOfPlain(value) {
  const text = jsonOf(value);
  return typeof value === "string"
    ? "string"
    : typeof value === "boolean"
      ? "bool"
      : /^-?\d+$/.test(text)
        ? "int"
        : "float";
}

/**
 * A constant or a var. Giving it a type turns it into the long form.
 * @param {Form} form
 * @param {Pointer} at
 */
function valueAndType(form, at) {
  const written = form.chart.at(at);
  const name = String(at.at(-1));
  if (isObject(written)) {
    const type = form.value(`Type of ${name}`, [...at, "type"], "word", { isNeeded: true });
    return [form.value(`Value of ${name}`, [...at, "value"], "value", { placeholder: "default" }), type];
  }
  const plain = typeOfPlain(written);
  /** @type {(text: string) => Edit[]} */
  const retype = (text) => {
    const keepsValue =
      plain === "string" ? text.trim() === "string" : plain !== "bool" && ["float", "timer"].includes(text.trim());
    const value = keepsValue ? `, "value": ${jsonOf(written)}` : "";
    return [{ do: "set", at, json: `{"type": ${spellings.word(text)}${value}}` }];
  };
  /** @type {(text: string) => Edit[]} */
  const edits = (text) => [{ do: "set", at, json: spellings.value(text) }];
  return [
    form.field({ label: `Value of ${name}`, at, text: valueText(written), edits, isQuiet: true }),
    form.field({ label: `Type of ${name}`, at: [...at, "type"], text: plain, edits: retype, completes: true }),
  ];
}

/**
 * @param {Form} form
 * @param {Pointer} at
 */
function fieldAdder(form, at) {
  const name = freeName("amount", Object.keys(keysOf(form.chart.at(at))));
  const onDone = () => focusOn("Name of field", [...at, name]);
  const add = () => change("add a field", [{ do: "set", at: [...at, name], json: '"int"' }], { onDone });
  return button("+ Field", add, { label: `Add a field to ${at.at(-1)}`, look: "quiet" });
}

/**
 * @typedef {object} Kind
 * @property {string} key
 * @property {string} title
 * @property {string} noun
 * @property {string} json Of a new one.
 * @property {(form: Form, at: Pointer) => Node[]} [beside] Its name.
 * @property {(form: Form, at: Pointer) => import("./form.js").Part[]} [below]
 */

/** @type {Kind[]} */
const kinds = [
  { key: "constants", title: "Constants", noun: "constant", json: "0", beside: valueAndType },
  { key: "vars", title: "Vars", noun: "var", json: "0", beside: valueAndType },
  {
    ...{ key: "events", title: "Events", noun: "event", json: "{}" },
    beside: (form, at) => [fieldAdder(form, at)],
    below: (form, at) => typedNames(form, at, "field"),
  },
  {
    ...{ key: "computed", title: "Computed", noun: "computed", json: '"0"' },
    below: (form, at) => [group("item inner", form.value(`Value of ${at[1]}`, at, "word", { isNeeded: true }))],
  },
  {
    ...{ key: "actions", title: "Named actions", noun: "action", json: "[]" },
    below: (form, at) => [group("inner", actionList(form, at))],
  },
  {
    ...{ key: "enums", title: "Enums", noun: "enum", json: '["first", "second"]' },
    beside: (form, at) => [form.value(`Members of ${at[1]}`, at, "list", { isNeeded: true, completes: false })],
  },
  {
    ...{ key: "tables", title: "Tables", noun: "table", below: tableRows },
    json: '{"columns": {"amount": "int"}, "rows": [{"amount": 0}]}',
  },
];

/**
 * @param {Form} form
 * @param {Kind} kind
 */
function declarations(form, { key, title, noun, json, beside, below }) {
  const { chart } = form;
  const label = `Name of ${noun}`;
  const add = () => {
    const taken = kinds.flatMap((kind) => Object.keys(keysOf(chart.at([kind.key])))).map((name) => name.split("(")[0]);
    const at = [key, freeName(`new_${noun}`, taken) + (key === "actions" ? "()" : "")];
    const onDone = () => focusOn(label, at);
    change(`add to ${key}`, [{ do: "declare", at, json }], { onDone });
  };
  const rows = Object.keys(keysOf(chart.at([key]))).flatMap((name) => {
    const at = [key, name];
    const line = group(`item ${key}`, nameField(form, at, label), ...(beside?.(form, at) ?? []), remover(at, noun));
    return [line, ...(below?.(form, at) ?? [])];
  });
  return section(title, button("+", add, { label: `Add to ${title.toLowerCase()}`, look: "add" }), ...rows);
}

const conditionLists = [
  {
    ...{ key: "invariants", title: "Invariants", label: "Invariant", add: "Add an invariant" },
    placeholder: "a condition that always holds",
  },
  {
    ...{ key: "always_reachable", title: "Always reachable", label: "Reachable condition", add: "Add a condition" },
    placeholder: "a condition that can always become true again",
  },
];

/**
 * @param {Form} form
 * @param {(typeof conditionLists)[number]} list
 */
function conditions(form, { key, title, label, add, placeholder }) {
  const rows = itemsOf(form.chart.at([key])).map((_, index) => form.value(label, [key, index], "word"));
  const adder = form.field({
    ...{ label: add, at: [key, rows.length], text: "", adds: true, completes: true, placeholder },
    edits: (text) => (text.trim() ? [{ do: "append", at: [key], json: spellings.word(text) }] : []),
  });
  return section(title, false, ...rows, group("item adder", adder));
}

/**
 * @param {Form} form
 * @returns {import("./form.js").Part[]}
 */
export function machineForm(form) {
  const { chart } = form;
  const bases = [...new Set(chart.data.origins.map(({ file }) => file))].filter(Boolean);
  const uses = Object.entries(keysOf(chart.at(["uses"]))).map(([name, machine]) => `${name}: ${textOf(machine)}`);
  return [
    bases.length > 0 && group("stack heading", form.origins(bases)),
    ...kinds.slice(0, 3).map((kind) => declarations(form, kind)),
    childrenSection(form, 0),
    ...kinds.slice(3).map((kind) => declarations(form, kind)),
    ...conditionLists.map((list) => conditions(form, list)),
    section(
      "More",
      false,
      row("C++ type", form.value("C++ type", ["entity"], "word")),
      uses.length > 0 && row("Uses", uses.join(", ")),
      row("Note", form.value("Note", ["note"], "text", { completes: false })),
    ),
  ];
}
