// The backdrop and the dust go straight into pixels. One putImageData then also clears the frame.

import { mix, pack, rgb } from "./colour.js";

const CROWD = 20000; // above this many grains, each is a single pixel
const CELL = 12; // CSS pixels to one cell of the haze
const HAZE_EVERY = 4; // frames, while the camera only drifts
const OPAQUE = 0xff000000;

/** Moves one pixel towards a packed colour; amount runs from 0 to 256. */
function blend(pixels, at, ink, amount) {
  const old = pixels[at], keep = 256 - amount;
  const redBlue = Math.imul(old & 0xff00ff, keep) + Math.imul(ink & 0xff00ff, amount);
  const green = Math.imul(old & 0xff00, keep) + Math.imul(ink & 0xff00, amount);
  pixels[at] = OPAQUE | ((redBlue >> 8) & 0xff00ff) | ((green >> 8) & 0xff00);
}

/** Blurs a grid in place, with a running average each way along the rows and the columns. */
function blur(grid, columns, keep) {
  const rows = grid.length / columns;
  for (const [lines, apart, length, along] of [[rows, columns, columns, 1], [columns, 1, rows, columns]])
    for (let line = 0; line < lines; line++) {
      let at = line * apart, level = 0;
      for (let n = 0; n < length; n++, at += along) grid[at] = level = keep * level + (1 - keep) * grid[at];
      for (let n = 0; n < length; n++) grid[(at -= along)] = level = keep * level + (1 - keep) * grid[at];
    }
}

export class DustLayer {
  constructor({ context, canvas, width, height, ratio, theme }) {
    Object.assign(this, { context, width, height, ratio, theme, weight: 1 });
    this.image = new ImageData(canvas.width, canvas.height);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.mist = new ImageData(Math.ceil(width / CELL), Math.ceil(height / CELL));
    this.density = new Float32Array(this.mist.width * this.mist.height);
    const layer = (times) => new OffscreenCanvas(times * this.mist.width, times * this.mist.height).getContext("2d");
    [this.coarse, this.fine] = [layer(1), layer(4)];
    this.spoiled = new Int32Array(1 << 16); // the pixels that differ from the backdrop, unless there are too many
    this.count = 0;
    this.backdrop = this.makeBackdrop();
    const plain = new OffscreenCanvas(canvas.width, canvas.height);
    plain.getContext("2d", { alpha: false }).putImageData(this.image, 0, 0);
    this.plain = plain.transferToImageBitmap();
    this.frames = 0;
  }

  makeBackdrop() {
    const { pixels, theme } = this, { width, height } = this.image;
    const shade = (i) => pack(mix(rgb(theme.heart), rgb(theme.sky), 1 - (1 - i / 255) ** 2).map(Math.round));
    const depths = Int32Array.from({ length: 256 }, (_, i) => OPAQUE | shade(i));
    for (let row = 0; row < height; row++)
      for (let column = 0; column < width; column++) {
        const x = column / width - 0.5, y = row / height - 0.5;
        pixels[row * width + column] = depths[Math.min(255, 640 * (x * x + y * y)) | 0];
      }
    let seed = 7; // a few far stars, kept dimmer than dust
    const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
    for (let n = ((this.width * this.height) / 2200) * theme.stars; n > 0; n--)
      this.speck(random() * width, random() * height, pack([175, 195, 240]), 0.1 + 0.42 * random() ** 5);
    return pixels.slice();
  }

  /** xyz holds one row for each component. A grain that is NaN is gone. */
  paint(clouds, xyz, shine, camera, hazy, moving) {
    const { context, pixels, backdrop, spoiled, ratio } = this;
    if (!clouds.length) return context.drawImage(this.plain, 0, 0, this.plain.width / ratio, this.plain.height / ratio);
    // Copying the whole backdrop would take longer than all the rest.
    if (this.count > spoiled.length) pixels.set(backdrop);
    else for (let n = 0; n < this.count; n++) pixels[spoiled[n]] = backdrop[spoiled[n]];
    this.count = 0;
    const view = `${camera.axes} ${camera.origin}`;
    const newHaze = hazy && (!moving || view !== this.view || ++this.frames % HAZE_EVERY === 0);
    this.view = view;
    if (newHaze) this.mist.data.fill(0);
    let first = 0;
    for (const { colour, count, haze } of clouds) {
      const ink = this.theme.ink(colour);
      this.scatter(xyz, shine, first, (first += count), camera, pack(ink));
      if (newHaze && haze) this.addHaze(ink, haze);
    }
    context.putImageData(this.image, 0, 0);
    if (newHaze) this.smoothHaze();
    if (hazy) this.paintHaze();
  }

  /** Draws the grains, and counts how many fall in each cell of the haze. */
  scatter(xyz, shine, first, end, { origin: [left, top], centre: [cx, cy, cz], axes: [ax, ay, az, bx, by, bz] }, ink) {
    const { pixels, ratio, width, height, density } = this, stride = this.image.width, columns = this.mist.width;
    const total = shine.length, planar = xyz.length < 3 * total;
    const gain = 256 * Math.min(1, ratio * Math.sqrt(CROWD / total)); // a crowd must not burn out
    density.fill(0);
    if (total > CROWD) this.count = this.spoiled.length + 1;
    for (let i = first; i < end; i++) {
      const u = xyz[i] - cx, v = xyz[total + i] - cy, w = planar ? 0 : xyz[2 * total + i] - cz;
      const x = left + ax * u + ay * v + az * w, y = top + bx * u + by * v + bz * w;
      if (!(x >= 0 && x < width && y >= 0 && y < height)) continue;
      if (total > CROWD) blend(pixels, ((y * ratio) | 0) * stride + ((x * ratio) | 0), ink, (shine[i] * gain) | 0);
      else this.speck(x * ratio, y * ratio, ink, shine[i]);
      density[((y / CELL) | 0) * columns + ((x / CELL) | 0)]++;
    }
  }

  /** A soft dot between pixels, so that slow grains glide. */
  speck(x, y, ink, shine) {
    const { pixels, spoiled } = this, { width, height } = this.image, reach = (0.9 + 0.5 * shine) * this.ratio * this.weight;
    if (x < reach || x >= width - reach || y < reach || y >= height - reach) return;
    for (let row = Math.ceil(y - reach); row < y + reach; row++)
      for (let column = Math.ceil(x - reach); column < x + reach; column++) {
        const cover = 1 - ((column - x) * (column - x) + (row - y) * (row - y)) / (reach * reach);
        if (cover <= 0) continue;
        blend(pixels, row * width + column, ink, (256 * shine * cover) | 0);
        if (this.count++ < spoiled.length) spoiled[this.count - 1] = row * width + column;
      }
  }

  addHaze(colour, opacity) {
    const { density } = this, { data, width, height } = this.mist;
    for (let pass = 0; pass < 2; pass++) blur(density, width, Math.min(0.52, height / 60));
    let peak = 0.6; // a few stray grains make no haze
    for (let i = 0; i < density.length; i++) if (density[i] > peak) peak = density[i];
    for (let i = 0; i < density.length; i++) {
      const added = (255 * opacity * density[i]) / peak;
      if (added < 0.5) continue;
      const total = data[4 * i + 3] + added;
      for (let k = 0; k < 3; k++) data[4 * i + k] += ((colour[k] - data[4 * i + k]) * added) / total;
      data[4 * i + 3] = total;
    }
  }

  /** Smoothing a whole frame is slow, so smooth a small copy and enlarge that in blocks too faint to see. */
  smoothHaze() {
    const { coarse, fine, mist } = this, { data, width } = mist;
    coarse.putImageData(mist, 0, 0);
    fine.reset();
    fine.drawImage(coarse.canvas, 0, 0, fine.canvas.width, fine.canvas.height);
    let left = Infinity, top = Infinity, right = 0, bottom = 0;
    for (let i = 0; 4 * i < data.length; i++) {
      if (!data[4 * i + 3]) continue;
      const column = i % width, row = (i - column) / width;
      left = Math.min(left, column - 1);
      right = Math.max(right, column + 2);
      top = Math.min(top, row - 1);
      bottom = row + 2;
    }
    this.smoothed?.close();
    this.smoothed = fine.canvas.transferToImageBitmap();
    this.hazeBox = right ? [left, top, right - left, bottom - top] : null;
  }

  paintHaze() {
    const { context, hazeBox } = this;
    if (!hazeBox) return;
    context.imageSmoothingEnabled = false;
    context.drawImage(this.smoothed, ...hazeBox.map((cells) => 4 * cells), ...hazeBox.map((cells) => CELL * cells));
    context.imageSmoothingEnabled = true;
  }
}
