// Sites on a ring, and links as lines whose width follows their traffic.

import { show, svg } from './dom.js';
import { bitRate, time } from './format.js';

const FEW = 5;
const MANY = 20;

const ruler = document.createElement('canvas').getContext('2d');

function widthOf(text, small) {
  ruler.font = `${small ? '11.5px' : '600 13px'} ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}

/** SVG has no ellipsis of its own. This one is in the middle, since names often differ at the end. */
function fitted(text, room, small) {
  const characters = [...text];
  let result = text;
  for (let keep = Math.min(characters.length - 1, 30); keep >= 3 && widthOf(result, small) > room; keep--) {
    const tail = Math.floor(keep / 3);
    result = `${characters.slice(0, keep - tail).join('')}…${characters.slice(-tail).join('')}`;
  }
  return result;
}

function layOut(sites, width, height) {
  const few = sites.length <= FEW;
  const many = sites.length > MANY;
  const margin = few ? { x: Math.min(90, width / 6), y: 75 } : many ? { x: 95, y: 105 } : { x: Math.min(150, width / 4), y: 50 };
  const radiusY = height / 2 - margin.y;
  const radiusX = Math.min(width / 2 - margin.x, many ? radiusY : 1.5 * radiusY);
  const first = sites.length === 2 ? Math.PI : -Math.PI / 2;
  const turns = sites.map((site, index) => first + (2 * Math.PI * index) / sites.length);
  // An odd ring is not as deep as its circle, so stretch it over the whole height.
  const [top, bottom] = [Math.min(...turns.map(Math.sin)), Math.max(...turns.map(Math.sin))];
  return new Map(sites.map((site, index) => {
    const [dx, dy] = [Math.cos(turns[index]), Math.sin(turns[index])];
    const depth = sites.length < 3 ? 0 : (2 * (dy - top)) / (bottom - top) - 1;
    return [site.id, { x: width / 2 + dx * radiusX, y: height / 2 + depth * radiusY, dx, dy }];
  }));
}

function drawLink(link, places, classes, thickest) {
  const [a, b] = [places.get(link.a.id), places.get(link.b.id)];
  const line = { x1: a.x, y1: a.y, x2: b.x, y2: b.y };
  const share = Math.min(1, Math.log10(1 + link.bytesPerSecond / 1e3) / 5);
  const style = !link.up ? 'dotted' : link.end.transport === 'TCP' ? 'dashed' : '';
  return svg('g', { class: `link ${link.tone} ${style} ${classes}`, 'data-select': link.id },
    svg('title', {}, `${link.a.name} ↔ ${link.b.name}: ${link.status}, ${bitRate(link.bytesPerSecond)}`),
    svg('line', { ...line, class: 'halo' }),
    svg('line', { ...line, class: 'wire', 'stroke-width': (1.25 + share * thickest).toFixed(1) }));
}

function drawTag(link, places, along) {
  const [a, b] = [places.get(link.a.id), places.get(link.b.id)];
  const text = link.up && link.status !== 'paused'
    ? `${bitRate(link.bytesPerSecond)} · ${time(link.end.roundTripSeconds)}`
    : link.status;
  const width = 18 + widthOf(text, true);
  const transform = `translate(${a.x + (b.x - a.x) * along} ${a.y + (b.y - a.y) * along})`;
  return svg('g', { class: 'tag', transform, 'data-select': link.id },
    svg('rect', { x: -width / 2, y: -11, width, height: 22, rx: 11 }),
    svg('text', { y: 4, 'text-anchor': 'middle' }, text));
}

function drawLabel(site, { x, dx, dy }, count, radius, width) {
  const name = (room) => fitted(site.name, Math.min(room, 220), count > MANY);
  if (count > MANY) {
    const turn = (Math.atan2(dy, dx) * 180) / Math.PI + (dx < 0 ? 180 : 0);
    const place = { x: dx < 0 ? -11 : 11, y: 4, transform: `rotate(${turn})`, 'text-anchor': dx < 0 ? 'end' : 'start' };
    return svg('text', { ...place, class: 'small' }, name(80));
  }
  const room = Math.min(x, width - x);
  if (count > FEW && Math.abs(dx) > 0.1) {
    const place = { x: Math.sign(dx) * (radius + 7), y: 4 + dy * 8, 'text-anchor': dx < 0 ? 'end' : 'start' };
    return svg('text', place, name(room - radius - 12));
  }
  const above = dy < -0.2;
  const y = above ? -radius - 10 : radius + 20;
  return [
    svg('text', { y, 'text-anchor': 'middle' }, name(count > FEW ? 130 : 2 * room - 16)),
    site.status !== 'running' &&
      svg('text', { y: y + (above ? -16 : 16), 'text-anchor': 'middle', class: 'small status' }, site.status),
  ];
}

export function drawMap(element, { sites, links }, selected) {
  const { width, height } = element.getBoundingClientRect();
  const places = layOut(sites, width, height);
  const few = sites.length <= FEW;
  const radius = few ? 18 : sites.length > MANY ? 5 : 11;
  const isFaint = (link) => !few && link.tone === 'good' && ![link.a.id, link.b.id].includes(selected);
  const classes = (link) => (link.id === selected ? 'chosen' : isFaint(link) ? 'faint' : '');
  // A square's diagonals cross in the middle, so their tags stand aside.
  const along = (link) => (sites.length === 4 && sites.indexOf(link.b) - sites.indexOf(link.a) === 2 ? 0.3 : 0.5);
  // A large mesh would be one solid disc.
  const drawn = sites.length > MANY ? links.filter((link) => classes(link) !== 'faint') : links;
  show(element,
    svg('text', { x: 16, y: height - 14, class: 'small status idle' },
      drawn.length < links.length && 'Healthy links are drawn for the chosen gateway only.'),
    svg('g', {}, drawn.map((link) => drawLink(link, places, classes(link), few ? 6 : 1.5))),
    svg('g', {}, links.filter((link) => sites.length <= 4 || (few && link.id === selected))
      .map((link) => drawTag(link, places, along(link)))),
    svg('g', {}, sites.map((site) => {
      const place = places.get(site.id);
      const attributes = {
        class: `site ${site.tone} ${site.id === selected ? 'chosen' : ''}`,
        transform: `translate(${place.x} ${place.y})`,
        'data-select': site.id,
      };
      return svg('g', attributes,
        svg('title', {}, `${site.name}: ${site.status}`),
        svg('circle', { r: radius, class: 'ring' }),
        svg('circle', { r: radius * 0.45, class: 'core' }),
        drawLabel(site, place, sites.length, radius, width));
    })));
}
