// Calls to the server. Each returns the response's JSON, or throws a `Refusal` whose message can be shown to players.

import { redraw } from "./redraw.js";
import { language, t, withoutRule } from "./text.js";
import { toast } from "./toast.js";

export class Refusal extends Error {
  /** `status` is 0 when the server could not be reached. */
  constructor(message, status, code = null) {
    super(message);
    Object.assign(this, { status, code });
  }
}

export const get = (path, options) => call("GET", path, undefined, options);
export const post = (path, body = {}, options) => call("POST", path, body, options);
export const put = (path, body, options) => call("PUT", path, body, options);
export const remove = (path, options) => call("DELETE", path, undefined, options);

/** A multipart body. Empty fields are left out, and a list repeats its field. */
export function form(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    for (const item of [value].flat()) if (item != null && item !== "") data.append(name, sendable(item));
  }
  return data;
}

// Safari sends a file that was read back from IndexedDB with no content (WebKit bug 319985).
const sendable = (item) => (item instanceof File ? new File([item], item.name, { type: item.type }) : item);

/** Whether the error means that the request reached the server without its photo. */
export const lostOnTheWay = ({ code }, photo) =>
  photo.size > 0 &&
  ["picture_empty", "request_field_missing", "request_field_invalid", "request_unreadable"].includes(code);

/** Runs `work`. If it throws a `Refusal`, shows the message as a toast and returns `undefined`. */
export async function attempt(work) {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) toast(error.message, { problem: true });
    else if (error.name !== "AbortError") throw error;
  } finally {
    redraw();
  }
}

async function call(method, path, body, { signal } = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const headers = { "Accept-Language": language(), ...(isJson && { "Content-Type": "application/json" }) };
  let response, text;
  try {
    response = await fetch(path, {
      method,
      headers,
      signal,
      body: isJson ? JSON.stringify(body) : body,
      cache: "no-store",
    });
    text = await response.text();
  } catch (error) {
    throw error.name === "AbortError" ? error : new Refusal(t("page.unreachable"), 0);
  }
  const answer = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return answer;
  const detail = typeof answer?.detail === "string" ? answer.detail : t("page.failed", { status: response.status });
  throw new Refusal(withoutRule(detail), response.status, answer?.code);
}
