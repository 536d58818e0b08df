// Small helpers. Text enters the page through textContent alone, so nothing from a definition becomes markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) {
    throw new Error(`The page lacks #${id}.`);
  }
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, which keeps a selection and spares a screen reader.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Rebuilds an element's children only if `data` is not what it was last time.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Node[]} build
 */
export function fill(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) !== key) {
    shown.set(element, key);
    element.replaceChildren(...build());
  }
}

/**
 * Keeps one child for each item. A child stays while its key does, so it keeps the focus and can be clicked while the
 * list changes around it.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => HTMLElement} build
 * @param {(row: HTMLElement, item: Item) => void} [update]
 */
export function syncRows(list, items, keyOf, build, update) {
  const wanted = new Set(items.map(keyOf));
  /** @type {Map<string, HTMLElement>} */
  const kept = new Map();
  for (const row of [...list.children]) {
    if (row instanceof HTMLElement && wanted.has(row.dataset.key ?? "")) {
      kept.set(row.dataset.key ?? "", row);
    } else {
      row.remove();
    }
  }
  let next = list.firstElementChild;
  for (const item of items) {
    const row = kept.get(keyOf(item)) ?? build(item);
    row.dataset.key = keyOf(item);
    if (row === next) {
      next = next.nextElementSibling;
    } else {
      list.insertBefore(row, next);
    }
    update?.(row, item);
  }
}

/**
 * A list item that is one button.
 * @param {() => void} onClick
 * @param {(Node | string)[]} children
 */
export function buttonRow(onClick, ...children) {
  const button = make("button", "row", ...children);
  button.addEventListener("click", onClick);
  return make("li", "", button);
}

/**
 * Keeps the choice if it is still among the options.
 * @param {HTMLSelectElement} select
 * @param {[value: string, label: string][]} options
 */
export function setOptions(select, options) {
  const chosen = select.value;
  fill(select, options, () => options.map(([value, label]) => new Option(label, value, false, value === chosen)));
}

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/** @param {number} time */
export const seconds = (time) => `${time.toFixed(2)} s`;

/**
 * @param {string} file
 * @param {number} line
 */
export const fileAndLine = (file, line) => `${file.slice(file.lastIndexOf("/") + 1)}:${line}`;
