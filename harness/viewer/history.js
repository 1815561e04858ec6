// The lab's sessions, with Undo and Redo. The browser keeps them through a reload.

/** @import {Session} from "./types.js" */

const STORED_AS = "bloomcheck-lab";
// In characters. Browsers keep some five million for each site.
const ROOM = 4_000_000;

export class Sessions {
  /** @type {Session[]} */
  all;
  at = 0;
  /** What another tab has stored since this one last did. @type {Session | undefined} */
  other;

  /** This tab's own, or else those of the last tab that was used. @param {Session} fresh */
  constructor(fresh) {
    this.all = [fresh];
    try {
      const stored = sessionStorage.getItem(STORED_AS) ?? localStorage.getItem(STORED_AS);
      const { all, at, other } = JSON.parse(stored ?? "");
      if (all[at]) [this.all, this.at, this.other] = [all, at, other];
    } catch {
      // Nothing is stored, or the browser allows no storage. `store` reports the second.
    }
  }

  get now() {
    return this.all[this.at];
  }

  /**
   * The steps that had been undone stay, behind a return to the present one. Returns how many.
   * @param {Session} session
   */
  push(session) {
    if (isSame(session, this.now)) return 0;
    const undone = this.all.length - 1 - this.at;
    this.at = this.all.push(...(undone > 0 ? [this.now] : []), session) - 1;
    return undone;
  }

  /** All tabs store their work in one place, so this keeps what is there before it is replaced. */
  #noticeOtherTabs() {
    const stored = localStorage.getItem(STORED_AS);
    if (stored && stored !== sessionStorage.getItem(STORED_AS)) {
      const { all, at } = JSON.parse(stored);
      if (!this.all.some((session) => isSame(session, all[at]))) this.other = all[at];
    }
    if (this.other && isSame(this.other, this.now)) this.other = undefined;
  }

  /** Keeps the present session, and as many of those round it as fit. False if it cannot. */
  store() {
    try {
      this.#noticeOtherTabs();
    } catch {
      // What is there is no session, or the browser allows no storage.
    }
    const size = (/** @type {Session | undefined} */ session) =>
      JSON.stringify(session ?? 0).length;
    let [first, last, room] = [this.at, this.at, ROOM - size(this.now) - size(this.other)];
    while (last + 1 < this.all.length && (room -= size(this.all[last + 1])) > 0) last++;
    while (first > 0 && (room -= size(this.all[first - 1])) > 0) first--;
    const all = this.all.slice(first, last + 1);
    const text = JSON.stringify({ all, at: this.at - first, other: this.other });
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(STORED_AS, text);
      return true;
    } catch {
      return false;
    }
  }
}

/** @param {Session} a @param {Session} b */
function isSame(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}
