// Trails, orbits and arrows. Curves are cubics through known points and tangents, so a few points make a smooth line.

const MARGIN = 4;
const LONGEST = 4000; // pixels; the canvas is slow and inexact with a curve far larger than itself
const ARCS = 24;
const TURN = 2 * Math.PI;
const [COS, SIN] = [Math.cos, Math.sin].map((f) => Float64Array.from({ length: ARCS + 1 }, (_, n) => f((TURN * n) / ARCS)));
export const KNOT = 8; // time, bend so far, position, velocity

function onScreen(k, at, anchor, m) {
  return {
    time: k[at],
    x: anchor[0] + m[0] * k[at + 2] + m[1] * k[at + 3] + m[2] * k[at + 4],
    y: anchor[1] + m[3] * k[at + 2] + m[4] * k[at + 3] + m[5] * k[at + 4],
    u: m[0] * k[at + 5] + m[1] * k[at + 6] + m[2] * k[at + 7],
    v: m[3] * k[at + 5] + m[4] * k[at + 6] + m[5] * k[at + 7],
  };
}

export class Lines {
  constructor({ context, width, height }) {
    Object.assign(this, { context, width, height });
    this.open = false;
    this.weight = 1;
  }

  /** A hairline stays one, since a wider line costs several times as much. */
  weighted(width) {
    return width > 1 ? width * this.weight : width;
  }

  /** Adds as much of a Bézier curve as can be seen to the path in hand. */
  curve(x0, y0, x1, y1, x2, y2, x3, y3) {
    const left = Math.min(x0, x1, x2, x3), right = Math.max(x0, x1, x2, x3);
    const top = Math.min(y0, y1, y2, y3), bottom = Math.max(y0, y1, y2, y3);
    if (!(right > -MARGIN && left < this.width + MARGIN && bottom > -MARGIN && top < this.height + MARGIN)) return;
    const size = right - left + bottom - top;
    if (size > 1e13) return;
    if (size > LONGEST) {
      const x = (x0 + 3 * (x1 + x2) + x3) / 8, y = (y0 + 3 * (y1 + y2) + y3) / 8;
      this.curve(x0, y0, (x0 + x1) / 2, (y0 + y1) / 2, (x0 + 2 * x1 + x2) / 4, (y0 + 2 * y1 + y2) / 4, x, y);
      this.curve(x, y, (x1 + 2 * x2 + x3) / 4, (y1 + 2 * y2 + y3) / 4, (x2 + x3) / 2, (y2 + y3) / 2, x3, y3);
      return;
    }
    const { context } = this;
    if (!this.open) context.beginPath();
    if (!this.open || x0 !== this.x || y0 !== this.y) context.moveTo(x0, y0);
    context.bezierCurveTo(x1, y1, x2, y2, x3, y3);
    this.open = true;
    this.x = x3;
    this.y = y3;
  }

  finish(alpha, width) {
    if (!this.open) return;
    const { context } = this;
    context.globalAlpha = alpha;
    context.lineWidth = this.weighted(width);
    context.stroke();
    this.open = false;
  }

  /** The ellipse centre + u cos θ + w sin θ, in `pieces` strokes that fade backwards from θ = 0. */
  orbit([cx, cy, ux, uy, wx, wy], ink, strength, pieces) {
    if (Math.abs(ux) + Math.abs(uy) + Math.abs(wx) + Math.abs(wy) < 6) return;
    this.context.strokeStyle = ink;
    const handle = (4 / 3) * Math.tan(TURN / ARCS / 4);
    let x = cx + ux, y = cy + uy, dx = -handle * wx, dy = -handle * wy;
    for (let arc = 1; arc <= ARCS; arc++) {
      const cos = COS[arc], sin = -SIN[arc];
      const toX = cx + ux * cos + wx * sin, toY = cy + uy * cos + wy * sin;
      const toDx = handle * (ux * sin - wx * cos), toDy = handle * (uy * sin - wy * cos);
      this.curve(x, y, x + dx, y + dy, toX - toDx, toY - toDy, toX, toY);
      x = toX; y = toY; dx = toDx; dy = toDy;
      if ((arc * pieces) % ARCS === 0) this.finish(strength * (0.24 + 0.76 * (1 - arc / ARCS + 0.5 / pieces) ** 2), 1);
    }
  }

  /**
   * `knots` is a ring whose newest entry is at `newest`, and `tip` the body's own knot. They are relative to the
   * anchor on the screen. The trail fades out over `life` in time or `bend` in turning, in up to `pieces` strokes.
   */
  trail(knots, newest, tip, anchor, axes, { life, bend, ink, strength, width, pieces }) {
    const count = knots.length / KNOT, [now, bent] = tip;
    const stroke = (piece) => {
      const fresh = 1 - (piece + 0.5) / pieces;
      this.finish(strength * fresh ** 1.5, Math.max(1, width * fresh * fresh));
    };
    this.context.strokeStyle = ink;
    let from = onScreen(tip, 0, anchor, axes), piece = 0;
    for (let n = 0; n < count; n++) {
      const at = KNOT * ((newest - n + count) % count), age = Math.max((now - knots[at]) / life, (bent - knots[at + 1]) / bend);
      if (!(age <= 2)) break; // the record ends, or has a gap
      from = this.join(from, onScreen(knots, at, anchor, axes));
      if (age >= 1) break;
      if (Math.floor(age * pieces) > piece) {
        stroke(piece);
        piece = Math.floor(age * pieces);
      }
    }
    stroke(piece);
  }

  /** Knots in order, as one dashed line. */
  dashed(knots, anchor, axes, ink) {
    const { context } = this;
    let from = onScreen(knots, 0, anchor, axes);
    for (let at = KNOT; at < knots.length; at += KNOT) from = this.join(from, onScreen(knots, at, anchor, axes));
    context.strokeStyle = ink;
    context.setLineDash([5, 5]);
    this.finish(0.9, 1.5);
    context.setLineDash([]);
  }

  join(from, to) {
    const third = (to.time - from.time) / 3;
    this.curve(from.x, from.y, from.x + third * from.u, from.y + third * from.v, to.x - third * to.u, to.y - third * to.v, to.x, to.y);
    return to;
  }

  /** From the edge of a body. Dashed arrows have an open head, so that the two kinds differ by more than colour. */
  arrow(x, y, radius, dx, dy, ink, dashed) {
    const { context } = this, length = Math.hypot(dx, dy);
    if (!(length > 4)) return;
    context.save();
    context.transform(dx / length, dy / length, -dy / length, dx / length, x, y);
    Object.assign(context, { strokeStyle: ink, fillStyle: ink, lineWidth: 1.5 * this.weight });
    const end = radius + length;
    context.beginPath();
    for (const [along, across] of [[-7, -4], [0, 0], [-7, 4]]) context.lineTo(end + along * this.weight, across * this.weight);
    if (dashed) context.stroke();
    else context.fill();
    context.setLineDash(dashed ? [4, 3] : []);
    context.beginPath();
    context.moveTo(radius, 0);
    context.lineTo(end - 3, 0);
    context.stroke();
    context.restore();
  }
}
