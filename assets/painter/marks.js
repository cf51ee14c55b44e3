// What the instruments lay over the sky. py/ui/marks.py describes each kind.

export class Marks {
  constructor({ context, theme }, lines) {
    Object.assign(this, { context, theme, lines });
  }

  /** Returns the names, which are placed along with the bodies' labels. */
  paint(marks) {
    const { context, theme } = this, tags = [];
    for (const mark of marks) {
      const { ink, dash } = theme.series[mark.series];
      context.save();
      Object.assign(context, { strokeStyle: ink, fillStyle: ink, globalAlpha: mark.opacity ?? 1, lineJoin: "round" });
      context.beginPath();
      this[mark.kind](mark, ink, dash);
      context.restore();
      if (mark.name) tags.push(this.tag(mark, ink));
    }
    return tags;
  }

  /** An arrow's name keeps off its shaft. */
  tag({ kind, name, points, radius = 4 }, ink) {
    const x = points.at(-2), y = points.at(-1);
    return { name, x, y, ink, radius: radius * this.lines.weight, leftwards: kind === "arrow" && x < points[0] };
  }

  line({ points, width, dashed, filled }, _, dash) {
    const { context } = this, { weight } = this.lines;
    for (let at = 0, drawing = false; at < points.length; at += 2) {
      const known = !Number.isNaN(points[at]);
      if (known) drawing ? context.lineTo(points[at], points[at + 1]) : context.moveTo(points[at], points[at + 1]);
      drawing = known;
    }
    context.lineWidth = this.lines.weighted(width);
    context.setLineDash(dashed ? dash.map((length) => length * weight) : []);
    filled ? context.fill("evenodd") : context.stroke();
  }

  dots({ points, radius: plain, hollow }) {
    const { context } = this, { weight } = this.lines, radius = plain * weight;
    for (let at = 0; at < points.length; at += 2) {
      context.moveTo(points[at] + radius, points[at + 1]);
      context.arc(points[at], points[at + 1], radius, 0, 2 * Math.PI);
    }
    context.lineWidth = 1.5 * weight;
    hollow ? context.stroke() : context.fill();
  }

  arrow({ points: [x, y, toX, toY] }, ink, dash) {
    this.lines.arrow(x, y, 0, toX - x, toY - y, ink, dash.length > 0);
  }
}
