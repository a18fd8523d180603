// Line charts of the last minutes.

import { html, svg } from './dom.js';
import { nameOf } from './tables.js';

const LEFT = 70;
const TOP = 8;
const BOTTOM = 20;
/** Samples further apart than this are not joined: nothing is known of the time between. */
const GAP_SECONDS = 4;

/** Returns the next round figure, whose half is round too. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 6, 8, 10].find((step) => step * power >= value * 0.999999);
}

function runsOf({ ages, values }) {
  const runs = [];
  ages.forEach((age, index) => {
    if (index === 0 || ages[index - 1] - age > GAP_SECONDS) {
      runs.push([]);
    }
    runs.at(-1).push([age, values[index]]);
  });
  return runs;
}

function valueAt({ ages, values }, age) {
  const distances = ages.map((other) => Math.abs(other - age));
  const nearest = Math.min(...distances);
  return nearest > GAP_SECONDS ? undefined : values[distances.indexOf(nearest)];
}

/**
 * Draws series of {label, ages, values}. The axis is round in multiples of `unit` and reaches
 * `least` at least. `pointer` is the mouse's {title, x}, if it is over a chart.
 */
export function chart({ title, series, format, unit = 1, least, width, height, pointer }) {
  const oldest = Math.max(0, ...series.map(({ ages }) => ages[0] ?? 0));
  const span = [30, 60, 120].find((seconds) => oldest <= seconds) ?? 300;
  const top = unit * roundUp(Math.max(least, ...series.flatMap(({ values }) => values)) / unit);
  const x = (age) => (width - (age / span) * (width - LEFT)).toFixed(1);
  const y = (value) => (height - BOTTOM - (value / top) * (height - BOTTOM - TOP)).toFixed(1);
  const pointed = pointer?.title === title && pointer.x >= LEFT;
  const age = pointed ? ((width - pointer.x) / (width - LEFT)) * span : 0;

  const lines = series.map((one, index) => svg('g', { class: `series-${index}` },
    runsOf(one).map((run) => run.filter(([age]) => age <= span)).filter((run) => run.length).map((run) => {
      const path = run.map(([age, value]) => `${x(age)} ${y(value)}`).join('L');
      return [
        svg('path', { class: 'area', d: `M${x(run[0][0])} ${y(0)}L${path}V${y(0)}z` }),
        svg('path', { class: 'line', d: `M${path}h0` }),
      ];
    })));
  const readings = series.map((one, index) => {
    const value = valueAt(one, age);
    return html('span', { class: `reading series-${index}` },
      one.label && nameOf(one.label), html('b', {}, value === undefined ? '–' : format(value)));
  });
  const ago = (seconds) => (seconds >= 120 ? `${Math.round(seconds / 6) / 10} min ago` : `${seconds} s ago`);
  return html('figure', {},
    html('figcaption', {}, html('h3', {}, title), readings),
    svg('svg', { width, height, role: 'img', 'aria-label': `${title} over time`, 'data-chart': title },
      [0, top / 2, top].map((value) => [
        svg('line', { class: 'grid', x1: LEFT, x2: width, y1: y(value), y2: y(value) }),
        svg('text', { x: LEFT - 8, y: y(value), dy: 4, 'text-anchor': 'end' }, value ? format(value) : '0'),
      ]),
      svg('text', { x: LEFT, y: height - 4 }, ago(span)),
      svg('text', { x: width, y: height - 4, 'text-anchor': 'end' }, pointed ? ago(Math.round(age)) : 'now'),
      lines,
      pointed && svg('line', { class: 'cursor', x1: pointer.x, x2: pointer.x, y1: TOP, y2: y(0) })));
}
