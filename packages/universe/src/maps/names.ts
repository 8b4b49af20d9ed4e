const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const ABBREVIATION = /^[A-Z]{2,3}$/;

/** The words of a name without accents or punctuation, each with a space on either side. */
function words(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").replace(UNSPACED_SCRIPT, " $& ");
  return ` ${plain} `.replace(/[^\p{L}\p{N}]+/gu, " ");
}

export const fold = (name: string): string => words(name).toLowerCase();

/** Whether `text` has `name` as whole words. Among other words, `LA` must be in capitals: La Jolla is another place. */
export function mentions(text: string, name: string): boolean {
  if (!ABBREVIATION.test(name)) return fold(text).includes(fold(name));
  return fold(text) === fold(name) || words(text).includes(` ${name} `);
}

export const mentionsAny = (text: string, names: readonly string[]): boolean =>
  names.some((name) => mentions(text, name));

/** Whether a word of `text` begins with `stem`, as "Swimming" does with "swim". */
export const hasStem = (text: string, stem: string): boolean => fold(text).includes(fold(stem).trimEnd());

/** Whether one of Google's place types is the wanted one. `park` is met by `amusement_park`, but not by `parking`. */
export function hasType(types: readonly string[], wanted: string): boolean {
  // The Places API has no type for hotels but `lodging`.
  const names = fold(wanted) === fold("hotel") ? [wanted, "lodging"] : [wanted];
  return types.some((type) => mentionsAny(type, names));
}
