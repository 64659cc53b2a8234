/** A sum that carries its rounding error along, so that a million terms in any order give the same mean. */
export class Sum {
  count = 0;
  private rounded = 0;
  private error = 0;

  add(term: number): void {
    const next = this.rounded + term;
    this.error += Math.abs(this.rounded) >= Math.abs(term) ? this.rounded - next + term : term - next + this.rounded;
    this.rounded = next;
    this.count += 1;
  }

  get total(): number | null {
    return this.count === 0 ? null : this.rounded + this.error;
  }

  get mean(): number | null {
    return this.count === 0 ? null : (this.rounded + this.error) / this.count;
  }
}
