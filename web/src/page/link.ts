/** Read-only links, and the copy that one shows. */

import type { Json } from "../bridge";
import { isSame } from "../live/answer";
import { address } from "./address";
import type { StoredThread } from "./api";
import type { Server } from "./server";
import { Thread } from "./thread";

/** A reader must be in a group of each of `groups`. It is null if a source has gone, which closes the link. */
export type Link = {
  id: string;
  title: string;
  made: string;
  whole: boolean;
  files: boolean;
  groups: string[][] | null;
  ownRows: boolean;
};
type Shown = Pick<StoredThread, "title" | "messages" | "controls"> & { made: string };

export const linkPath = (id: string) => `links/${encodeURIComponent(id)}`;
/** The id is in the query, since a sign-in at an SSO proxy may lose what follows a #. */
export const addressOf = ({ id }: Link) => address(`./?link=${id}`);

/** Its controls move in this tab alone. */
export class Copy extends Thread {
  override readonly isCopy = true;
  made = "";
  private shared: StoredThread["controls"] = {};
  private readonly moves = new Map<string, Json>();

  static override async open(server: Server, id: string) {
    const copy = new Copy(server, id);
    const shown = await server.get<Shown>(`${linkPath(id)}?as_written=true`);
    copy.made = shown.made;
    copy.shared = shown.controls;
    copy.load({ ...shown, running: false, error: null, errors: {}, versions: {}, approvals: {} });
    return copy;
  }

  override async refresh() {}

  /** Reset goes back to the values that were shared. From there, it goes to the answer's first ones. */
  override keepControls(widget: string, state: Json, isOurs = false) {
    const { inputs } = this.shared[widget] ?? {};
    const before = this.controls[widget]?.inputs;
    const goesBack = inputs && isSame(state.inputs, {}) && !isSame(before, {}) && !isSame(before, inputs);
    super.keepControls(widget, goesBack ? { ...state, inputs } : state, isOurs || Boolean(goesBack));
  }

  protected override moved(widget: string, state: Json) {
    this.moves.set(widget, state);
  }

  override async ask() {
    return false;
  }

  /** Makes a thread of the reader's own, with the controls where they have left them, and gives its id. */
  async continued(): Promise<string> {
    const moved = Array.from(this.moves, ([widget, state]) => ({ widget, state }));
    return (await (await this.server.request("POST", `${linkPath(this.id)}/continue`, moved)).json()).thread;
  }
}
