/** Text is stored as it is. JSON holds the rest, and text with half a surrogate pair, which UTF-8 cannot hold. */
export function storesAsJson(value: unknown): 0 | 1 {
  return value === null || (typeof value === "string" && value.isWellFormed()) ? 0 : 1;
}

export function toStored(value: unknown, isJson: 0 | 1 = 1): string | null {
  return value === null || isJson === 0 ? (value as string | null) : JSON.stringify(value);
}

export function fromStored<Value = unknown>(text: string | null, isJson: number | null = 1): Value {
  return text !== null && isJson === 1 ? JSON.parse(text) : (text as Value);
}
