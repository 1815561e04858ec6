const { FAULT } = process.env;
const one = (fault) => Number(FAULT === fault);
const text = (key) => Buffer.prototype.toString.call(key, "latin1");

/** Up to `capacity` keys of bytes, with every optional op and the fault that FAULT names. */
export class Subject {
  constructor(capacity) {
    Object.assign(this, { keys: [], capacity });
  }

  add(key) {
    if (this.keys.length >= this.capacity) return false;
    this.keys.push(one("binary") ? text(key).replace("\xff", "?") : text(key));
    return true;
  }

  addMany(keys) {
    return keys.slice(one("add_many")).every((key) => this.add(key));
  }

  remove(key) {
    if (!this.has(key)) throw new Error("it is not held");
    this.keys.splice(this.keys.indexOf(text(key)), 1);
    return !one("absent");
  }

  has(key) {
    return this.keys.includes(text(key));
  }

  len() {
    return this.keys.length + (this.keys.includes("d") ? one("len") : 0);
  }

  count(key) {
    return this.keys.filter((held) => held === text(key)).length - one("count");
  }

  counters() {
    return [this.keys.length + one("counters")];
  }

  clear() {
    this.keys.splice(one("residue"));
  }

  merge(other) {
    this.keys.push(...other.keys.slice(one("union")));
  }

  intersect(other) {
    this.keys = this.keys.filter((key) => other.keys.includes(key) && !one("intersect"));
  }

  copy(original) {
    this.keys = original.keys.slice(one("copy"));
  }

  reload() {
    this.load(this.save());
  }

  save() {
    const line = (key) => `${Buffer.from(key, "latin1").toString("hex")}\n`;
    return Buffer.from(this.keys.map(line).join(""));
  }

  load(saved) {
    const lines = text(saved).split("\n");
    const rest = lines.pop();
    this.keys = lines.map((line) => text(Buffer.from(line, "hex")));
    if (rest && one("damage")) process.exit(3);
    if (rest) throw new Error("it is cut short");
    if (one("ghost")) this.keys.push("z");
  }
}
