// The headline figures and the tables.

import { html } from './dom.js';
import { bitRate, bytes, count, duration, percent, time, visible } from './format.js';
import { sum } from './model.js';

const MAX_LINK_ROWS = 200;
const TROUBLE_FIRST = ['bad', 'warn', 'idle', 'good'];

export const nameOf = (text) => html('bdi', { class: 'name', title: text }, text);
export const pill = ({ status, tone }) => html('span', { class: `pill ${tone}` }, status);
export const pairOf = ({ a, b }) => html('span', { class: 'pair' }, nameOf(a.name), html('i', {}, '↔'), nameOf(b.name));
const chooser = (id, content) => html('button', { class: 'plain', 'data-select': id }, content);

/** Columns are [heading, cell of a row, class]. */
export function table(columns, rows, attributesOf = () => ({})) {
  return html('table', {},
    html('thead', {}, html('tr', {}, columns.map(([heading, , style]) => html('th', { class: style }, heading)))),
    html('tbody', {}, rows.map((row) => html('tr', attributesOf(row),
      columns.map(([, cell, style]) => html('td', { class: style }, cell(row)))))));
}

const selectable = (selected) => ({ id }) => ({ 'data-select': id, class: id === selected && 'chosen' });

function refusalRows(ofAdmin, sites) {
  return [['This admin', ofAdmin], ...sites.map((site) => [site.name, site.daemon?.refusals ?? {}])]
    .flatMap(([by, counts]) => Object.entries(counts).map(([reason, times]) => ({ by, reason, times })))
    .filter((row) => row.times > 0);
}

export function figures({ sites, links }, refusals) {
  const up = links.filter((link) => link.up);
  const registered = sites.filter((site) => site.daemon);
  const worst = (value, format) => (up.length ? format(Math.max(...up.map(value))) : '–');
  return [
    ['Gateways', registered.filter((site) => site.live).length, ` of ${registered.length}`],
    ['Links up', count(up.length), ` of ${count(links.length)}`],
    ['Traffic', ...bitRate(sum(up, (link) => link.bytesPerSecond)).split(/(?= )/)],
    ['Messages', count(sum(up, (link) => link.forth.messagesPerSecond + link.back.messagesPerSecond)), ' /s'],
    ['Longest round trip', ...worst((link) => link.end.roundTripSeconds, time).split(/(?= )/)],
    ['Worst loss', worst((link) => link.loss, percent)],
    ['Refused', count(sum(refusalRows(refusals, sites), (row) => row.times))],
  ].map(([title, value, unit]) =>
    html('div', { class: 'card' }, html('dt', {}, title), html('dd', {}, value, unit && html('small', {}, unit))));
}

function orders({ id, name, live, daemon }) {
  const button = (order, label, style) => html('button', {
    class: style,
    'data-order': order,
    'data-site': id,
    'aria-label': `${label} ${name}`,
    disabled: daemon.order === 'STOP',
  }, label);
  const paused = daemon.order === 'NONE' ? daemon.state === 'PAUSED' : daemon.order === 'PAUSE';
  return live && html('span', { class: 'buttons' },
    paused ? button('resume', 'Resume', 'primary') : button('pause', 'Pause'), button('stop', 'Stop', 'danger'));
}

function heap({ heapUsedBytes: used, heapMaxBytes: max }) {
  return [html('meter', { max, value: used, high: 0.9 * max, 'aria-label': 'heap' }), `${bytes(used)} of ${bytes(max)}`];
}

export function siteTable({ sites }, selected) {
  const ifLive = (cell) => (site) => (site.live ? cell(site.daemon) : '–');
  const rate = (way) => ifLive(({ links }) => bitRate(sum(links, (link) => link[way].bytesPerSecond)));
  return table([
    ['Site', (site) => chooser(site.id, nameOf(site.name))],
    ['State', pill],
    ['Address', ({ daemon }) => nameOf(daemon.addresses.join(', ')), 'quiet'],
    ['Links', ifLive(({ links }) => links.filter((link) => link.up).length), 'number narrow'],
    ['Out', rate('sent'), 'number'],
    ['In', rate('received'), 'number'],
    ['CPU', ifLive((daemon) => percent(daemon.cpuCores)), 'number narrow'],
    ['Heap', ifLive(heap), 'heap'],
    ['Up for', ifLive((daemon) => duration(daemon.uptimeSeconds)), 'number narrow'],
    ['', (site) => orders(site) || `last heard ${duration(site.daemon.silentSeconds)} ago`, 'number quiet'],
  ], sites.filter((site) => site.daemon), selectable(selected));
}

export function linkTable({ links }, selected) {
  if (links.length === 0) {
    return html('p', { class: 'empty' }, 'Links appear when a second gateway registers.');
  }
  const ifUp = (cell) => (link) => (link.up ? cell(link) : '–');
  const rows = [...links].sort((a, b) => TROUBLE_FIRST.indexOf(a.tone) - TROUBLE_FIRST.indexOf(b.tone));
  return [
    table([
      ['Between', (link) => chooser(link.id, pairOf(link))],
      ['State', pill],
      ['Transport', ifUp(({ end }) => end.transport), 'quiet'],
      ['Rate →', ifUp((link) => bitRate(link.forth.bytesPerSecond)), 'number'],
      ['Rate ←', ifUp((link) => bitRate(link.back.bytesPerSecond)), 'number'],
      ['Messages/s', ifUp((link) => count(link.forth.messagesPerSecond + link.back.messagesPerSecond)), 'number'],
      ['Round trip', ifUp(({ end }) => time(end.roundTripSeconds)), 'number'],
      ['Loss', ifUp((link) => percent(link.loss)), 'number'],
    ], rows.slice(0, MAX_LINK_ROWS), selectable(selected)),
    rows.length > MAX_LINK_ROWS &&
      html('p', { class: 'empty' }, `And ${count(rows.length - MAX_LINK_ROWS)} more. Choose a gateway to see its links.`),
  ];
}

/** Returns nothing if nothing has been refused. */
export function refusalTable(ofAdmin, { sites }) {
  const rows = refusalRows(ofAdmin, sites);
  return rows.length > 0 && table([
    ['By', (row) => nameOf(row.by)],
    ['What', (row) => nameOf(visible(row.reason).replaceAll('_', ' '))],
    ['Times', (row) => count(row.times), 'number'],
  ], rows);
}
