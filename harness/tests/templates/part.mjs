const raw = (key) => Buffer.from(key).toString("latin1");

// eslint-disable-next-line no-unused-vars -- The template serves it.
class Filter {
  static hello = { name: "list", sizing: "rate", grows: true, family: process.env.FAMILY };
  /** A character for each byte of a key. */
  keys = [];

  constructor(params) {
    console.log("noise");
    if (params.rate > 0.5) throw RangeError("rate");
    this.params = params;
  }

  append(more) {
    return this.keys.length + more.length <= this.params.capacity && this.keys.push(...more) >= 0;
  }

  remove(key) {
    const at = this.keys.indexOf(raw(key));
    return key === "unsaid" ? null : at >= 0 && Boolean(this.keys.splice(at, 1));
  }

  has(key) {
    if (key === "throw") throw Error('a "fault"\n\ud800');
    return this.keys.includes(raw(key));
  }

  load(saved) {
    this.keys = saved.toString("latin1").split("\xff");
    if (this.keys.pop()) throw Error("cut short");
  }

  add(key) { return this.build([key]); }
  build(keys) { return this.append(keys.map(raw)); }
  counters() { return this.keys.map((key) => key.length); }
  positions(key) { return Buffer.from(key); }
  len() { return this.keys.length; }
  bytes() { return this.params.seed; }
  clear() { this.keys = []; }
  compact() { this.keys.length = 1; }
  reload() { this.add("reloaded"); }
  save() { return Buffer.from([...this.keys, ""].join("\xff"), "latin1"); }
  merge(other) { return this.append(other.keys); }
  intersect(other) { return Boolean((this.keys = this.keys.filter((key) => other.keys.includes(key)))); }
  copy(other) { this.keys = [...other.keys]; }
  count(key) { return this.keys.filter((held) => held === raw(key)).length; }
  addMany(keys) { return this.build(keys); }
}
