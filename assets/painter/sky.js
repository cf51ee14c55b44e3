// Paints one frame. Python describes it in a little JSON, in which an array is [address, length] in its own memory.
// py/ui/scene.py says what each part holds.

import { Bodies } from "./bodies.js";
import { readTheme } from "./colour.js";
import { DustLayer } from "./dust.js";
import { Labels } from "./labels.js";
import { KNOT, Lines } from "./lines.js";
import { Marks } from "./marks.js";

const SPOT = 6, ORBIT = 6, ARROWS = 4; // numbers for each body
const STROKES = 400; // shared between all trails, and as many between all orbits

function surface(canvas, mostRatio, options) {
  const width = Math.max(1, canvas.clientWidth), height = Math.max(1, canvas.clientHeight);
  const ratio = Math.min(mostRatio, devicePixelRatio), context = canvas.getContext("2d", options);
  Object.assign(canvas, { width: Math.ceil(width * ratio), height: Math.ceil(height * ratio) });
  context.scale(ratio, ratio);
  return { canvas, context, width, height, ratio, theme: readTheme(canvas) };
}

export class Sky {
  constructor(canvas, memory) {
    Object.assign(this, { canvas, memory, cast: [], clouds: [], labelBoxes: [] });
    this.reset(2);
  }

  /** Call after a change of size, pixel ratio or theme. */
  reset(mostRatio) {
    this.surface = surface(this.canvas, mostRatio, { alpha: false });
    this.dust = new DustLayer(this.surface);
    this.lines = new Lines(this.surface);
    this.marks = new Marks(this.surface, this.lines);
    this.bodies = new Bodies(this.surface);
    this.labels = new Labels(this.surface, this.bodies);
    this.mixInks();
  }

  /** How the bodies and clouds look. */
  dress(json) {
    Object.assign(this, JSON.parse(json));
    this.labels.sides.clear();
    this.mixInks();
  }

  mixInks() {
    for (const look of this.cast) look.ink = `rgb(${this.surface.theme.ink(look.colour)})`;
  }

  paint(json) {
    // Views are made anew, since they die when the memory grows.
    const frame = JSON.parse(json, (_, value) => (value?.array ? new Float64Array(this.memory.buffer, ...value.array) : value));
    const { camera, dust } = frame;
    this.lines.weight = this.dust.weight = frame.weight;
    this.dust.paint(dust ? this.clouds : [], dust?.xyz, dust?.shine, camera, frame.haze, frame.moving);
    const spots = this.cast.flatMap((look, index) => {
      const at = SPOT * index, s = frame.spots, selected = index === frame.selected;
      return s[at + 3] ? { look, index, x: s[at], y: s[at + 1], depth: s[at + 2], radius: s[at + 3], anchor: [s[at + 4], s[at + 5]], selected } : [];
    });
    if (frame.orbits) this.paintOrbits(spots, frame.orbits);
    if (frame.trails) this.paintTrails(spots, frame.trails);
    if (frame.path) this.lines.dashed(frame.path.knots, frame.path.anchor, camera.axes, this.surface.theme.accent);
    this.surface.context.globalAlpha = 1;
    const tags = this.marks.paint(frame.marks);
    const seen = spots.filter((spot) => this.shows(spot, 2.3));
    this.paintBodies(spots, seen, camera);
    if (frame.arrows) for (const spot of seen) this.paintArrows(spot, frame.arrows);
    for (const [x, y, age] of frame.flashes) this.bodies.flash(x, y, age);
    const controls = this.canvas.id ? [...document.querySelectorAll("[data-keep-clear]")] : [];
    const keepClear = controls.map((control) => control.getBoundingClientRect());
    this.labelBoxes = this.labels.paint(frame.labels ? seen : seen.filter((spot) => spot.selected), tags, camera.origin, keepClear);
  }

  shows({ x, y, radius }, reach) {
    const { width, height } = this.surface, r = reach * radius;
    return x > -r && x < width + r && y > -r && y < height + r;
  }

  paintOrbits(spots, orbits) {
    const drawn = spots.filter(({ index }) => !Number.isNaN(orbits[ORBIT * index]));
    const crowded = 24 * drawn.length > STROKES;
    for (const { look, index, selected } of drawn) {
      const ellipse = orbits.subarray(ORBIT * index, ORBIT * (index + 1));
      this.lines.orbit(ellipse, look.ink, selected ? 0.7 : crowded ? 0.24 : 0.5, selected ? 24 : crowded ? 6 : 12);
    }
  }

  paintTrails(spots, { knots, newest, tips, life, bend, axes }) {
    const ring = knots.length / this.cast.length, major = spots.filter((spot) => !spot.look.minor).length;
    const pieces = Math.max(2, Math.min(40, Math.floor(STROKES / major))), crowded = major > 20;
    for (const { look, index, anchor, radius, selected } of spots) {
      // A line of width 1 is several times cheaper than a wider one.
      const faint = look.minor && !selected, width = selected || !(faint || crowded) ? Math.min(2.4, 1 + radius / 5) : 1;
      const style = { life: life ?? Infinity, bend: faint ? bend / 8 : bend, ink: look.ink, strength: faint ? 0.35 : 0.95, width, pieces: faint ? Math.min(pieces, 8) : pieces };
      const own = knots.subarray(ring * index, ring * (index + 1)), tip = tips.subarray(KNOT * index, KNOT * (index + 1));
      this.lines.trail(own, newest[index], tip, anchor, axes, style);
    }
  }

  paintBodies(spots, seen, { flat }) {
    const { bodies } = this, stars = spots.filter((spot) => spot.look.kind === "star"), sun = stars[0];
    for (const star of stars) if (this.shows(star, 18)) bodies.glow(star.look.colour, star.x, star.y, star.radius);
    for (const { look, x, y, depth, radius, selected } of seen.toSorted((a, b) => a.depth - b.depth)) {
      if (look.kind === "star") bodies.star(look, x, y, radius);
      else if (look.kind === "black-hole") bodies.hole(look, x, y, radius);
      else bodies.planet(look, x, y, radius, sun && [sun.x - x, sun.y - y, sun.depth - depth], flat);
      if (selected) bodies.ring(x, y, radius + 7, this.surface.theme.accent, 0.9, 1.25);
    }
  }

  paintArrows({ index, x, y, radius }, arrows) {
    const [vx, vy, fx, fy] = arrows.subarray(ARROWS * index), { theme } = this.surface;
    this.lines.arrow(x, y, radius, vx, vy, theme.velocity, false);
    this.lines.arrow(x, y, radius, fx, fy, theme.force, true);
  }

  /** One body, large, on a canvas of its own. */
  portrait(canvas, index) {
    const small = surface(canvas, 2), bodies = new Bodies(small), look = this.cast[index], half = small.width / 2;
    if (look.kind === "planet") return bodies.planet(look, half, half, look.rings ? half / 2.2 : half - 2, [-9, -3, 3], 0.6);
    if (look.kind === "star") bodies.glow(look.colour, half, half, half / 2.6);
    else bodies.hole(look, half, half, half / 2.2);
  }
}
