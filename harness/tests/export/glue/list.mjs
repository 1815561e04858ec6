const { FAULT } = process.env;
let built = 0;

/** A list of up to `capacity` keys, with the fault that FAULT names. It throws at misuse. */
export class Subject {
  constructor(capacity) {
    Object.assign(this, { keys: [], capacity, isThird: ++built % 3 === 0 });
  }

  add(key) {
    const odd = key === '"); panic!("{x} ${x} \\ \n\0\u202e\u2028é😀';
    if ((FAULT === "crash" && odd) || (key === "y" && this.has(key))) throw new Error(key);
    const taken = this.keys.length < this.capacity && key !== "x";
    if (taken) this.keys.push(key);
    else if (FAULT === "victim" && this.isThird) this.keys.pop();
    return taken;
  }

  remove(key) {
    while (FAULT === "hang");
    if (FAULT === "memory") this.ballast = Buffer.alloc(300 << 20, 1);
    if (this.keys.includes(key)) this.keys.splice(this.keys.indexOf(key), 1);
    else if (FAULT === "blind") this.keys = [];
    else if (key !== "b") throw new Error(key);
  }

  has(key) {
    return this.keys.includes(key) || (FAULT === "rate" && /[12]$/.test(key));
  }

  reload() {
    if (FAULT === "reload") this.keys = [];
  }

  compact() {
    if (FAULT === "compact") this.keys = [];
  }

  merge(other) {
    this.keys.push(...other.keys.slice(0, FAULT === "merge" ? 1 : undefined));
  }
}
