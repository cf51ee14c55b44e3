// Names. In order of importance, each takes the first free side, trying its last side first. No room, no label.

const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.7, -0.7], [-0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]];
const MOST = 45;
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function* sidesToTry(last, x, y) {
  if (last) yield last;
  const outwards = ([across, down]) => across * x + down * y;
  yield* SIDES.toSorted((a, b) => outwards(b) - outwards(a));
}

export class Labels {
  constructor({ width, height, ratio, theme }, bodies) {
    Object.assign(this, { width, height, ratio, theme, bodies, sides: new Map() });
  }

  lettering(text, colour, minor) {
    return this.bodies.cached(`text ${colour} ${minor} ${text}`, () => {
      const { ratio, theme } = this, size = (theme.labelSize - (minor ? 1.5 : 0)) * ratio, margin = 3 * ratio;
      const sprite = document.createElement("canvas"), pen = sprite.getContext("2d");
      const font = (pen.font = `${minor ? 400 : 500} ${size}px ${theme.font}`);
      sprite.width = Math.ceil(pen.measureText(text).width + 2 * margin);
      sprite.height = Math.ceil(size + 2 * margin);
      Object.assign(pen, { font, textBaseline: "middle", lineJoin: "round", lineWidth: 1.4 * margin });
      Object.assign(pen, { fillStyle: colour, strokeStyle: theme.sky + (theme.paper ? "ee" : "70") });
      pen.strokeText(text, margin, sprite.height / 2);
      pen.fillText(text, margin, sprite.height / 2);
      return sprite;
    });
  }

  /** Returns the boxes that it filled. */
  paint(spots, [middleX, middleY], keepClear) {
    const { theme, ratio } = this;
    const room = ({ look, radius, selected }) => radius * (look.rings ? 2.2 : look.kind === "star" ? 1.5 : 1) + (selected ? 9 : 1);
    const square = (spot, r) => ({ spot, x: spot.x - r, y: spot.y - r, width: 2 * r, height: 2 * r });
    const taken = [...keepClear, ...spots.map((spot) => square(spot, room(spot)))], placed = [];
    const rank = (spot) => (spot.selected ? 0 : spot.look.minor ? 2 : 1);
    for (const spot of spots.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST)) {
      const { look, x, y } = spot;
      const sprite = this.lettering(look.name, spot.selected ? theme.accent : look.minor ? theme.quiet : theme.text, look.minor);
      const width = sprite.width / ratio, height = sprite.height / ratio, gap = room(spot) + 2;
      for (const side of sidesToTry(this.sides.get(look.name), x - middleX, y - middleY)) {
        const left = x + side[0] * gap + ((Math.sign(side[0]) - 1) * width) / 2;
        const box = { name: look.name, x: left, y: y + side[1] * (gap + height / 2) - height / 2, width, height };
        const inside = box.x > 0 && box.y > 0 && box.x + width < this.width && box.y + height < this.height;
        if (!inside || taken.some((other) => other.spot !== spot && (look.minor || !other.spot?.look.minor) && overlap(box, other))) continue;
        this.bodies.stamp(sprite, box.x + width / 2, box.y + height / 2, 1, true);
        this.sides.set(look.name, side);
        taken.push(box);
        placed.push(box);
        break;
      }
    }
    return placed;
  }
}
