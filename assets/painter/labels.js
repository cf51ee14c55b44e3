// Names. In order of importance, each takes the first free side, trying its last side first. No room, no label.

const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.7, -0.7], [-0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]];
const LEFT = SIDES[1], BELOW_RIGHT = SIDES[6];
const FARTHER = [[0.7, 2.2], [0.7, -2.2], [-0.7, 2.2], [-0.7, -2.2]]; // for marks, since four racers can be in one place
const MOST = 45;
const OF_A_MARK = 2; // its rank, after the bodies and before the minor ones
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function* sidesToTry({ side, rank }, last, x, y) {
  yield* [side, last].filter(Boolean);
  const outwards = ([across, down]) => across * x + down * y;
  yield* SIDES.toSorted((a, b) => outwards(b) - outwards(a));
  if (rank === OF_A_MARK) yield* FARTHER;
}

function labelOf({ look: { name, minor, rings, kind }, x, y, radius, selected }, theme) {
  const room = radius * (rings ? 2.2 : kind === "star" ? 1.5 : 1) + (selected ? 9 : 1);
  const [rank, ink] = selected ? [0, theme.accent] : minor ? [3, theme.quiet] : [1, theme.text];
  return { name, minor, x, y, room, rank, ink, trim: 0, halo: theme.paper ? "ee" : "a0" };
}

/** A mark's name may stand among lines and in a close stack of others, so it has a denser halo and a lower box. */
const labelOfTag = (tag) => ({ ...tag, room: tag.radius, rank: OF_A_MARK, side: tag.leftwards ? LEFT : BELOW_RIGHT, trim: 4, halo: "ee" });

export class Labels {
  constructor({ width, height, ratio, theme }, bodies) {
    Object.assign(this, { width, height, ratio, theme, bodies, sides: new Map() });
  }

  lettering({ name: text, ink: colour, minor, halo }) {
    return this.bodies.cached(`text ${colour} ${minor} ${halo} ${text}`, () => {
      const { ratio, theme } = this, size = (theme.labelSize - (minor ? 1.5 : 0)) * ratio, margin = 3 * ratio;
      const sprite = document.createElement("canvas"), pen = sprite.getContext("2d");
      const font = (pen.font = `${minor ? 400 : 500} ${size}px ${theme.font}`);
      sprite.width = Math.ceil(pen.measureText(text).width + 2 * margin);
      sprite.height = Math.ceil(size + 2 * margin);
      Object.assign(pen, { font, textBaseline: "middle", lineJoin: "round", lineWidth: 1.4 * margin });
      Object.assign(pen, { fillStyle: colour, strokeStyle: theme.sky + halo });
      pen.strokeText(text, margin, sprite.height / 2);
      pen.fillText(text, margin, sprite.height / 2);
      return sprite;
    });
  }

  /** `tags` are the names of an instrument's marks. Returns the boxes that it filled. */
  paint(spots, tags, [middleX, middleY], keepClear) {
    const { theme, ratio } = this;
    const labels = [...tags.map(labelOfTag), ...spots.map((spot) => labelOf(spot, theme))];
    const square = (label) => ({ label, x: label.x - label.room, y: label.y - label.room, width: 2 * label.room, height: 2 * label.room });
    const taken = [...keepClear, ...labels.filter(({ room }) => room).map(square)], placed = [];
    for (const label of labels.toSorted((a, b) => a.rank - b.rank).filter(({ rank }, k) => k < MOST || rank === OF_A_MARK)) {
      const { name, x, y, minor } = label, sprite = this.lettering(label);
      const width = sprite.width / ratio, height = sprite.height / ratio - label.trim, gap = label.room + 2;
      for (const side of sidesToTry(label, this.sides.get(name), x - middleX, y - middleY)) {
        const left = x + side[0] * gap + ((Math.sign(side[0]) - 1) * width) / 2;
        const box = { name, x: left, y: y + side[1] * (gap + height / 2) - height / 2, width, height };
        const inside = box.x > 0 && box.y > 0 && box.x + width < this.width && box.y + height < this.height;
        if (!inside || taken.some((other) => other.label !== label && (minor || !other.label?.minor) && overlap(box, other))) continue;
        this.bodies.stamp(sprite, box.x + width / 2, box.y + height / 2, 1, true);
        this.sides.set(name, side);
        taken.push(box);
        placed.push(box);
        break;
      }
    }
    return placed;
  }
}
