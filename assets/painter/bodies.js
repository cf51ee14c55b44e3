// Stars, planets and black holes, as sprites that are shaded once and kept.

import { clamp, mix, rgb } from "./colour.js";

const TURN = 2 * Math.PI;
const MOST_SPRITES = 400;
const LARGEST = { star: 14, "black-hole": 28, planet: 181 }; // a larger body is a stretched sprite
const RINGS = [[1.58, 0.42, 0.75], [2.02, 0.26, 0.5]]; // radius and width in the planet's radii, and opacity

export class Bodies {
  constructor({ context, ratio, theme }) {
    Object.assign(this, { context, ratio, theme, sprites: new Map() });
  }

  cached(key, make) {
    if (!this.sprites.has(key)) {
      if (this.sprites.size >= MOST_SPRITES) this.sprites.delete(this.sprites.keys().next().value);
      this.sprites.set(key, make());
    }
    return this.sprites.get(key);
  }

  /** shade(x, y, r) gives [red, green, blue, opacity] at CSS pixels from the centre. */
  sprite(key, reach, shade) {
    return this.cached(key, () => {
      const half = Math.ceil(reach * this.ratio) + 1, image = new ImageData(2 * half, 2 * half), { data } = image;
      for (let row = 0, at = 0; row < 2 * half; row++)
        for (let column = 0; column < 2 * half; column++, at += 4) {
          const x = (column + 0.5 - half) / this.ratio, y = (row + 0.5 - half) / this.ratio, r = Math.sqrt(x * x + y * y);
          if (r > reach + 1) continue;
          const pixel = shade(x, y, r);
          [data[at], data[at + 1], data[at + 2], data[at + 3]] = [pixel[0], pixel[1], pixel[2], 255 * pixel[3]];
        }
      const sprite = new OffscreenCanvas(2 * half, 2 * half);
      sprite.getContext("2d").putImageData(image, 0, 0);
      return sprite.transferToImageBitmap();
    });
  }

  /** Snapped to whole pixels, a stamp is a plain copy: use that for large sprites and for text. */
  stamp(sprite, x, y, stretch = 1, snap = false) {
    const { ratio } = this, place = snap && stretch === 1 ? Math.round : Number;
    const width = sprite.width * stretch, height = sprite.height * stretch;
    const left = place(x * ratio - width / 2), top = place(y * ratio - height / 2);
    this.context.drawImage(sprite, left / ratio, top / ratio, width / ratio, height / ratio);
  }

  /** The size to shade a sprite at, and the stretch that brings it to `radius`. Few sizes keep a zoom cheap. */
  fit(kind, radius) {
    if (radius <= 14) return [Math.max(1, Math.round(2 * radius)) / 2, 1];
    const size = Math.min(LARGEST[kind], Math.round(2 ** (Math.ceil(2 * Math.log2(radius)) / 2)));
    return [size, radius / size];
  }

  edge(radius, r) {
    return clamp((radius - r) * this.ratio + 0.5);
  }

  disc(x, y, radius, fill) {
    const { context } = this;
    context.beginPath();
    context.arc(x, y, radius, 0, TURN);
    context.fillStyle = fill;
    context.fill();
  }

  ring(x, y, radius, ink, alpha, width) {
    const { context } = this;
    context.beginPath();
    context.arc(x, y, radius, 0, TURN);
    this.stroke(ink, alpha, width);
  }

  stroke(strokeStyle, globalAlpha, lineWidth) {
    Object.assign(this.context, { strokeStyle, globalAlpha, lineWidth }).stroke();
    this.context.globalAlpha = 1;
  }

  glow(colour, x, y, radius) {
    const [size, stretch] = this.fit("star", radius), { paper } = this.theme;
    const reach = size * (paper ? 7 : size < 5 ? 11 : 18), tint = rgb(colour);
    const deep = tint.map((c) => 255 * (c / 255) ** 1.5); // deeper outwards, or it turns to mud
    const sprite = this.sprite(`star ${colour} ${size}`, reach, (_x, _y, r) => {
      const out = Math.max(0, r / size - 1), fade = clamp(1 - (r / reach) ** 2) ** 2;
      if (paper) return [...tint, 0.5 * Math.exp(-out / 1.3) * fade];
      const light = 0.3 * Math.exp(-out * 3) + 0.52 * Math.exp(-out / 1.2) + 0.22 / (1 + (out / 3.8) ** 1.7);
      return [...mix(deep, [255, 253, 240], Math.exp(-out * 1.15)), clamp(light) * fade];
    });
    this.stamp(sprite, x, y, stretch, true);
  }

  /** A star's own disc, so that it can hide what lies behind it. */
  star({ colour }, x, y, radius) {
    const face = this.theme.paper ? mix(rgb(colour), this.theme.ink(colour), 0.55) : [255, 253, 240];
    this.disc(x, y, radius, `rgb(${face})`);
  }

  hole({ colour }, x, y, radius) {
    const [size, stretch] = this.fit("black-hole", radius), tint = rgb(colour);
    const sprite = this.sprite(`hole ${colour} ${size}`, 6 * size, (_x, _y, r) => {
      const out = Math.max(0, r - size), fade = clamp(1 - r / (6 * size));
      const light = 0.6 * Math.exp(-out / 1.4) + 0.5 * fade * Math.exp(-out / (1.2 * size));
      return [...mix(tint, [255, 255, 255], Math.exp(-out)), light];
    });
    this.stamp(sprite, x, y, stretch);
    this.disc(x, y, radius, "#000");
  }

  globe({ colour, bands }, size) {
    const { ink, paper } = this.theme, plain = ink(colour);
    const stripes = (bands.length ? bands : [colour]).map((hex) => mix(rgb(hex), ink(hex), paper ? 0.45 : 0)); // or a pale one is lost on paper
    return this.sprite(`globe ${colour} ${bands} ${size}`, size, (x, y, r) => {
      const bulge = Math.sqrt(clamp(1 - (r / size) ** 2)), u = x / size, v = y / size;
      const latitude = v - 0.16 * bulge + 0.014 * Math.sin(11 * u + 23 * v) + 0.008 * Math.sin(29 * u - 13 * v);
      const at = clamp(0.5 + latitude / 2) * (stripes.length - 1);
      const surface = size < 3 ? plain : mix(stripes[Math.floor(at)], stripes[Math.ceil(at)], at % 1);
      return [...surface.map((c) => c * (0.78 + 0.22 * Math.sqrt(bulge))), this.edge(size, r)];
    });
  }

  /** The night side for a star towards +x; facing is 1 with the star behind the viewer, -1 behind the planet. */
  night(size, facing) {
    return this.sprite(`night ${size} ${facing}`, size, (x, _y, r) => {
      const bulge = Math.sqrt(clamp(1 - (r / size) ** 2));
      const day = clamp(0.16 + 1.25 * ((x / size) * Math.sqrt(1 - facing ** 2) + bulge * facing));
      return [8, 11, 22, (this.theme.paper ? 0.45 : 0.8) * (1 - day) ** 1.4 * this.edge(size + 0.3, r)];
    });
  }

  /** `light` points to the star, in screen x, y and towards the viewer. `flat` is 1 when seen from above. */
  planet(look, x, y, radius, light, flat) {
    const { context } = this, [size, stretch] = this.fit("planet", radius);
    const rings = (from) => {
      for (const [reach, width, alpha] of look.rings ? RINGS : []) {
        context.save();
        context.translate(x, y);
        context.rotate(-0.3);
        context.scale(1, Math.max(0.3, 0.7 * flat));
        context.beginPath();
        context.arc(0, 0, reach * radius, from, from + Math.PI);
        this.stroke(look.ink, alpha, width * radius);
        context.restore();
      }
    };
    rings(Math.PI);
    this.stamp(this.globe(look, size), x, y, stretch);
    if (light && size > 2.5) {
      const facing = light[2] / Math.hypot(...light) || 0;
      context.save();
      context.translate(x, y);
      context.rotate(Math.atan2(light[1], light[0]));
      this.stamp(this.night(size, Math.round(4 + 6 * facing) / 12), 0, 0, stretch); // kinder than nature: no new moon
      context.restore();
    }
    rings(0);
  }

  /** `age` runs from 0 to 1. */
  flash(x, y, age) {
    const { context } = this, reach = 40 + 260 * Math.sqrt(age), light = context.createRadialGradient(x, y, 0, x, y, reach);
    for (const at of [0, 0.1, 0.25, 0.5, 1]) light.addColorStop(at, `rgb(255 ${245 - 70 * at} ${225 - 130 * at} / ${(1 - age) ** 2 * (1 - at) ** 3})`);
    this.disc(x, y, reach, light);
    for (const lag of [1, 0.72, 0.5]) this.ring(x, y, lag * (14 + 380 * age), this.theme.accent, 0.6 * lag * (1 - age) ** 2, 1.5);
  }
}
