/** The server, as one person reaches it. All that is theirs hangs on this, so the next person starts with nothing. */

import type { Json } from "../bridge";
import { address } from "./address";
import { forget } from "./storage";
import type { Thread } from "./thread";
import type { UnsavedControls } from "./unsaved";

const KEEPALIVE_CHARACTERS = 10_000;
const RENEW_MS = 30_000;

function expiryOf(token: string) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"))).exp * 1000;
  } catch {
    return Infinity; // the server will say what is wrong with it
  }
}

export class Server {
  /** Whose threads are shown. It is set once, and the server refuses a request that comes as anyone else. */
  identity = "";
  /** A visitor's own keys, by header name. They live here and nowhere else. */
  readonly keys: Record<string, string> = {};
  /** A run goes on when its thread is left, and is found here on the way back. */
  readonly running = new Map<string, Thread>();
  /** A thread that is left and opened again goes on with the same one, so an older state never follows a newer. */
  readonly unsaved = new Map<string, UnsavedControls>();
  /** Hears each AG-UI event of each run. */
  onEvent = (_: Json) => {};
  hasLeft = false;
  private token = "";
  private renewing?: Promise<void>;

  /** With no token, a cookie or a proxy says who is asking. */
  constructor(private readonly newToken: () => Promise<string> = async () => "") {}

  /** A key for this person's own words, which nobody who signs in later is shown. */
  unsent = (name: string) => `unsent/${this.identity}/${name}`;

  /** The gate refuses a token before anything is done, so it is safe to send the request again with a new one. */
  fetch = async (path: string, init: RequestInit) => {
    const send = () => {
      const bearer = this.token ? { authorization: `Bearer ${this.token}` } : undefined;
      const headers = { ...init.headers, ...bearer, "x-touchable-expect": this.identity };
      return fetch(address(path), { ...init, headers });
    };
    if (expiryOf(this.token) < Date.now() + RENEW_MS) this.renew();
    if (this.renewing) await this.renewing;
    const used = this.token;
    const response = await send();
    if (response.status !== 401) return response;
    if (this.token === used) await this.renew();
    return this.token === used ? response : send();
  };

  request = async (method: string, path: string, sent?: unknown): Promise<Response> => {
    const body = JSON.stringify(sent);
    const headers = body ? { "content-type": "application/json" } : undefined;
    // A small change is saved even if the tab is closing.
    const keepalive = method === "PUT" && body.length < KEEPALIVE_CHARACTERS;
    const response = await this.fetch(path, { method, headers, body, keepalive });
    if (response.ok) return response;
    throw Object.assign(new Error(path), { status: response.status, payload: await response.json().catch(() => ({})) });
  };

  get = async <T>(path: string): Promise<T> => (await this.request("GET", path)).json();

  /** If the app cannot give a token just now, the old one serves for as long as it lasts, unless it `isReplaced`. */
  renew(isReplaced = false) {
    if (this.renewing && !isReplaced) return this.renewing;
    const renewing = this.newToken()
      .catch((error) => console.error("Touchable could not get a token.", error))
      .then((token) => {
        if (this.renewing !== renewing) return this.renewing;
        this.token = token ?? (isReplaced ? "" : this.token);
        this.renewing = undefined;
      }) as Promise<void>;
    this.renewing = renewing;
    return renewing;
  }

  saveControls = () => {
    for (const unsaved of this.unsaved.values()) unsaved.save().catch(() => {});
  };

  /** The person has signed out, and leaves nothing in the browser. */
  leave() {
    this.hasLeft = true;
    this.onEvent = () => {};
    for (const unsaved of this.unsaved.values()) unsaved.states.clear();
    return forget(this.unsent(""));
  }
}
