// The panel for the chosen link or gateway.

import { chart } from './chart.js';
import { html } from './dom.js';
import { bitRate, bytes, count, percent, time, visible } from './format.js';
import { nameOf, pairOf, pill, table } from './tables.js';

const GAP = 20;

const seriesOf = (detail, figure, label) =>
  ({ label, ages: detail?.history.ageSeconds ?? [], values: detail?.history[figure] ?? [] });
const empty = (text) => html('p', { class: 'empty' }, text);

/** Returns the API's paths that the panel needs. Only a sender knows its loss, so a link has two. */
export function pathsFor({ id, daemon, a, b }) {
  if (!a) {
    return [daemon && `daemons/${id}`];
  }
  return [[a, b], [b, a]].map(([from, to]) => from.ends.has(to.id) && `daemons/${from.id}/links/${to.id}`);
}

function topicTable(link, detail, mirrored) {
  if (!detail?.topics.length) {
    return empty('No topic has crossed yet. One crosses when the other site subscribes to it.');
  }
  const target = (topic) => ((topic.direction === 'SENT') === mirrored ? 0 : 1);
  // By total, which changes the order less often than the rate would.
  const topics = [...detail.topics].sort((a, b) => b.flow.bytes - a.flow.bytes);
  return table([
    ['Topic', (topic) => nameOf(visible(topic.name))],
    ['To', (topic) => html('span', { class: `reading series-${1 - target(topic)}` },
      nameOf([link.a, link.b][target(topic)].name))],
    ['Messages/s', ({ flow }) => count(flow.messagesPerSecond), 'number narrow'],
    ['Rate', ({ flow }) => bitRate(flow.bytesPerSecond), 'number'],
    ['Total', ({ flow }) => bytes(flow.bytes), 'number narrow'],
  ], topics);
}

function linkPanel(link, [near, far], { width, pointer }) {
  const { a, b, end } = link;
  const header = html('header', {}, html('h2', {}, pairOf(link)), pill(link),
    link.up && html('span', { class: 'note' },
      end.transport === 'TCP' ? 'over TCP' : `UDP, ${count(end.datagramBytes)} B datagrams`));
  if (!end) {
    return [header, empty(link.status === 'paused'
      ? 'This link returns when its gateway is resumed.'
      : 'Both gateways are registered, but neither has a link to the other. Check that they hold the same key, ' +
        'and that one of them can be reached at its address.')];
  }
  const [toB, toA] = [`to ${b.name}`, `to ${a.name}`];
  const [forth, back] = near ? ['sent', 'received'] : ['received', 'sent'];
  const either = near ?? far;
  const half = { width: width < 480 ? width : Math.floor((width - GAP) / 2), height: 84, pointer };
  return [header,
    html('div', { class: 'charts' },
      chart({
        title: 'Rate', format: bitRate, unit: 1 / 8, least: 1000, width, height: 124, pointer,
        series: [seriesOf(either, `${forth}BytesPerSecond`, toB), seriesOf(either, `${back}BytesPerSecond`, toA)],
      }),
      chart({ title: 'Round trip', format: time, least: 0.001, ...half, series: [seriesOf(either, 'roundTripSeconds')] }),
      chart({ title: 'Loss', format: percent, least: 0.01, ...half, series: [near, far].map((one) => seriesOf(one, 'lossRatio')) })),
    html('div', { class: 'scroll rest', id: 'topics' }, topicTable(link, either, !near))];
}

function sitePanel(site, [detail], { width, pointer, links }) {
  const { daemon } = site;
  const header = html('header', {}, html('h2', {}, nameOf(site.name)), pill(site));
  if (!daemon) {
    return [header, empty('Other gateways have a link to this one, but it is not registered with this admin.')];
  }
  const size = { width, height: 92, pointer };
  const own = links.filter((link) => link.a === site || link.b === site);
  return [header,
    html('dl', { class: 'facts' },
      [['LAN', visible(daemon.lanUrl)], ['Address', daemon.addresses.join(', ')], ['Run', daemon.id]]
        .map(([title, value]) => html('div', {}, html('dt', {}, title), html('dd', {}, nameOf(value))))),
    html('div', { class: 'charts' },
      chart({ title: 'CPU, of one core', format: percent, least: 0.1, ...size, series: [seriesOf(detail, 'cpuCores')] }),
      chart({
        title: `Heap, of ${bytes(daemon.heapMaxBytes)}`, format: bytes, unit: 2 ** 20, least: 40 * 2 ** 20, ...size,
        series: [seriesOf(detail, 'heapUsedBytes')],
      })),
    own.length > 0 && html('div', { class: 'scroll rest' }, table([
      ['Link to', (link) => html('button', { class: 'plain' }, nameOf((link.a === site ? link.b : link.a).name))],
      ['State', pill],
      ['Rate', (link) => (link.up ? bitRate(link.bytesPerSecond) : '–'), 'number'],
      ['Round trip', (link) => (link.up ? time(link.end.roundTripSeconds) : '–'), 'number'],
    ], own, (link) => ({ 'data-select': link.id })))];
}

/** `details` are the answers to pathsFor(chosen). */
export const panel = (chosen, details, view) => (chosen.a ? linkPanel : sitePanel)(chosen, details, view);
