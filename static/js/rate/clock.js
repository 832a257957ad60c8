// Active time. A pause counts up to the allowance, since reading a paragraph moves neither key nor pointer.

const IDLE_ALLOWANCE_MS = 60_000;
const SIGNS_OF_WORK = ["keydown", "input", "pointerdown", "pointermove", "wheel"];

export class Clock {
  #charged = null;
  #last = performance.now();

  constructor() {
    for (const name of SIGNS_OF_WORK) addEventListener(name, () => this.tick(), { capture: true, passive: true });
  }

  /** From now on, add the time to `charged.seconds`. */
  charge(charged) {
    this.tick();
    this.#charged = charged;
  }

  tick() {
    const now = performance.now();
    if (this.#charged) this.#charged.seconds += Math.min(now - this.#last, IDLE_ALLOWANCE_MS) / 1000;
    this.#last = now;
  }
}
