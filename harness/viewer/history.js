// The lab's sessions, with Undo and Redo. The browser keeps them through a reload.

/** @import {Session} from "./types.js" */

const STORED_AS = "bloomcheck-lab";
// In characters. Browsers keep some five million for each site.
const ROOM = 4_000_000;

export class Sessions {
  /** @type {Session[]} */
  all;
  at = 0;

  /** This tab's own, or else those of the last tab that was used. @param {Session} fresh */
  constructor(fresh) {
    this.all = [fresh];
    try {
      const stored = sessionStorage.getItem(STORED_AS) ?? localStorage.getItem(STORED_AS);
      const { all, at } = JSON.parse(stored ?? "");
      if (all[at]) [this.all, this.at] = [all, at];
    } catch {
      // Nothing is stored, or the browser allows no storage. `store` reports the second.
    }
  }

  get now() {
    return this.all[this.at];
  }

  /** @param {Session} session */
  push(session) {
    if (JSON.stringify(session) === JSON.stringify(this.now)) return;
    this.all.splice(++this.at, Infinity, session);
  }

  /** Keeps the present session, and as many of those round it as fit. False if it cannot. */
  store() {
    const sizeAt = (/** @type {number} */ index) => JSON.stringify(this.all[index]).length;
    let [first, last, room] = [this.at, this.at, ROOM - sizeAt(this.at)];
    while (last + 1 < this.all.length && (room -= sizeAt(last + 1)) > 0) last++;
    while (first > 0 && (room -= sizeAt(first - 1)) > 0) first--;
    const text = JSON.stringify({ all: this.all.slice(first, last + 1), at: this.at - first });
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(STORED_AS, text);
      return true;
    } catch {
      return false;
    }
  }
}
