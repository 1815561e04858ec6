const STUCK = process.env.FAULT === "non-sticky" ? null : 15;

/** The contract. With FAULT=non-sticky, it lowers a saturated counter. */
export class Subject {
  constructor(m, k) {
    Object.assign(this, { cells: new Uint8Array(m), m: BigInt(m), k });
  }

  positions(item) {
    const stride = 1n + ((item / this.m) % (this.m - 1n));
    const probe = (_, i) => Number((item + BigInt(i) * stride) % this.m);
    return [...new Set(Array.from({ length: this.k }, probe))];
  }

  add(item) {
    for (const p of this.positions(item)) this.cells[p] = Math.min(this.cells[p] + 1, 15);
  }

  remove(item) {
    if (!this.has(item)) return false;
    for (const p of this.positions(item)) if (this.cells[p] !== STUCK) this.cells[p]--;
    return true;
  }

  has(item) {
    return this.positions(item).every((p) => this.cells[p] > 0);
  }

  counters() {
    return this.cells;
  }
}
