// A small chart of a series from Traffic. It stretches, so its labels are outside the drawing.

import { h, svg } from '../parts/dom.js';
import { clock } from '../parts/format.js';

const HEIGHT = 100;
const SLOT = 10;

/** The least of 1, 2, 5, 10, 20 and so on that is at least the value. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value || 1));
  return power * [1, 2, 5, 10].find((step) => step * power >= value);
}

export const bars = (tone, valueOf) => ({
  valueOf,
  draw: (points, y) => svg(`path.bars.${tone}`, {
    d: points.map((point, place) => `M${place * SLOT + 1.5} ${HEIGHT}V${y(valueOf(point))}h${SLOT - 3}V${HEIGHT}`).join(''),
  }),
});

/** It has a gap wherever there is no value, and a dot for a value between two gaps. */
export const line = (tone, valueOf) => ({
  valueOf,
  draw: (points, y) => svg(`path.line.${tone}`, {
    d: points.map(valueOf).map((value, place, values) =>
      (value == null ? '' : `${values[place - 1] == null ? 'M' : 'L'}${(place + 0.5) * SLOT} ${y(value)}h0`)).join(''),
  }),
});

export function chart({ title, figure, note, points, layers, format, describe }) {
  const top = ceiling(Math.max(...layers.flatMap((layer) => points.map((point) => layer.valueOf(point) ?? 0))));
  const y = (value) => HEIGHT - (value / top) * HEIGHT;
  const width = points.length * SLOT;
  const hover = (point, place) =>
    svg('rect', { x: place * SLOT, width: SLOT, height: HEIGHT }, svg('title', `${clock(point.start)}  ${describe(point)}`));
  return h('figure.card.chart',
    h('figcaption', h('div.span', h('h3', title), h('small', `0–${format(top)}`)), h('p', h('strong', figure), ' ', h('span.muted', note))),
    svg('svg', { viewBox: `0 0 ${width} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': `${title}: ${figure} ${note}` },
      svg('path.grid', { d: [0, HEIGHT / 2, HEIGHT].map((level) => `M0 ${level}H${width}`).join('') }),
      layers.map((layer) => layer.draw(points, y)),
      points.map(hover)),
    h('small.span', h('span', clock(points[0].start).slice(0, 5)), h('span', 'now')));
}
