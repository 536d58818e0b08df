// Calls to the game. The token is part of the page's own path, so relative addresses carry it.
import { byId, setText } from "./dom.js";

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if there was no answer at all.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * @template Reply
 * @param {string} name
 * @param {object} body
 * @returns {Promise<Reply>}
 */
export async function call(name, body) {
  const response = await fetch(name, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(name === "layout" ? 70_000 : 10_000),
  }).catch(() => {
    throw new Refusal("the game cannot be reached", 0);
  });
  const reply = await response.json();
  if (!response.ok) {
    throw new Refusal(reply.error, response.status);
  }
  return reply;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

let toastTimer = 0;

/**
 * A call that the user has asked for. If it is refused, they are told why.
 * @param {string} name
 * @param {object} body
 */
export async function command(name, body) {
  try {
    await call(name, body);
  } catch (error) {
    const toast = byId("toast");
    setText(toast, `Not done: ${messageOf(error)}.`);
    toast.hidden = false;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => (toast.hidden = true), 5000);
  }
}
