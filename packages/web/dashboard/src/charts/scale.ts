/** A fraction as a CSS or SVG length. */
export function percent(fraction: number): string {
  return `${fraction * 100}%`;
}
