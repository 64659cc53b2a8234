// Ids that were made to collide under one seed do not collide under another.
const SEED = (Math.random() * 2 ** 32) | 0;

/** Numbers ids in the order that they are added. At a million ids a Map spends most of its time on cache misses. */
export class IdIndex {
  readonly ids: string[] = [];
  /** Pairs of a hash and a number counted from 1, so that one read of memory settles most searches. */
  private slots = new Int32Array(2048);

  /** The number of an equal id that was added before. Otherwise it adds this one and returns -1. */
  add(id: string): number {
    let hash = SEED;
    for (let at = 0; at < id.length; at += 1) {
      hash = Math.imul(hash ^ id.charCodeAt(at), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const { slots, ids } = this;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] === hash && ids[slots[slot + 1]! - 1] === id) return slots[slot + 1]! - 1;
    }
    slots[slot] = hash;
    slots[slot + 1] = ids.push(id);
    if (4 * ids.length > slots.length) this.slots = doubled(slots);
    return -1;
  }
}

function doubled(slots: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * slots.length);
  const mask = larger.length - 2;
  for (let old = 0; old < slots.length; old += 2) {
    if (slots[old + 1] === 0) continue;
    let slot = slots[old]! & mask;
    while (larger[slot + 1] !== 0) slot = (slot + 2) & mask;
    larger[slot] = slots[old]!;
    larger[slot + 1] = slots[old + 1]!;
  }
  return larger;
}
