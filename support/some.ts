/** The first few, and a count of the rest. */
export function some(items: readonly string[], most = 3, separator = ", "): string {
  const distinct = [...new Set(items)];
  return (
    distinct.slice(0, most).join(separator) + (distinct.length > most ? ` and ${distinct.length - most} more` : "")
  );
}
