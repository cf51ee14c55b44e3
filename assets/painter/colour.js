// Colours are [red, green, blue] from 0 to 255, or packed as one pixel.

export const clamp = (x) => Math.max(0, Math.min(1, x));
export const rgb = (hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16));
export const mix = (a, b, t) => a.map((v, i) => v + (b[i] - v) * t);
export const pack = ([r, g, b]) => (b << 16) | (g << 8) | r;

/** The stylesheet's tokens, as they apply to one canvas. */
export function readTheme(canvas) {
  const style = getComputedStyle(canvas);
  const token = (name) => style.getPropertyValue(`--${name}`).trim();
  const paper = style.colorScheme === "light";
  return {
    paper,
    font: style.fontFamily,
    sky: token("sky"),
    heart: token("sky-heart"),
    stars: Number(token("sky-stars")),
    labelSize: Number(token("sky-label")),
    text: token("text"),
    quiet: token("text-2"),
    accent: token("accent"),
    velocity: token("good"),
    force: token("warn"),
    series: ["text-2", "series-1", "series-2", "series-3", "series-4", "accent"].map((name, k) => ({
      ink: token(name),
      dash: token(`dash-${k}`).match(/\d+/g)?.map(Number) ?? [],
    })),
    /** On paper, the same hues become inks. */
    ink: (hex) => (paper ? rgb(hex).map((c) => Math.round(160 * (c / 255) ** 2.6)) : rgb(hex)),
  };
}
