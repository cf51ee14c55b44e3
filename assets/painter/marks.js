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
      if (mark.name) tags.push({ name: mark.name, x: mark.points.at(-2), y: mark.points.at(-1), radius: mark.radius ?? 2, ink });
    }
    return tags;
  }

  line({ points, width, dashed, filled }, _, dash) {
    const { context } = this;
    for (let at = 0, drawing = false; at < points.length; at += 2) {
      const known = !Number.isNaN(points[at]);
      if (known) drawing ? context.lineTo(points[at], points[at + 1]) : context.moveTo(points[at], points[at + 1]);
      drawing = known;
    }
    context.lineWidth = width;
    context.setLineDash(dashed ? dash : []);
    filled ? context.fill("evenodd") : context.stroke();
  }

  dots({ points, radius, hollow }) {
    const { context } = this;
    for (let at = 0; at < points.length; at += 2) {
      context.moveTo(points[at] + radius, points[at + 1]);
      context.arc(points[at], points[at + 1], radius, 0, 2 * Math.PI);
    }
    context.lineWidth = 1.5;
    hollow ? context.stroke() : context.fill();
  }

  arrow({ points: [x, y, toX, toY] }, ink, dash) {
    this.lines.arrow(x, y, 0, toX - x, toY - y, ink, dash.length > 0);
  }
}
