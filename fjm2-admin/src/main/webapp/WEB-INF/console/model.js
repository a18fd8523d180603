// Turns the API's daemons, which each report their own ends of links, into sites and whole links.

import { visible } from './format.js';

const LOSSY = 0.02;
const LATE_SECONDS = 3;
const ORDERS = { PAUSE: 'pausing', RESUME: 'resuming', STOP: 'stopping' };
const STATES = { RUNNING: 'good', PAUSED: 'warn', LOST: 'bad', STOPPED: 'idle' };
const byName = new Intl.Collator('en', { numeric: true }).compare;

export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);

function siteOf(daemon) {
  const live = daemon.state === 'RUNNING' || daemon.state === 'PAUSED';
  const late = live && daemon.silentSeconds > LATE_SECONDS;
  return {
    id: daemon.id,
    name: visible(daemon.name).trim() || daemon.addresses[0] || daemon.id,
    daemon,
    live,
    ends: new Map(daemon.links.map((end) => [end.peerId, end])),
    status: ORDERS[daemon.order] ?? (late ? 'late' : daemon.state.toLowerCase()),
    tone: late || daemon.order in ORDERS ? 'warn' : STATES[daemon.state],
  };
}

/** A peer that was given to a daemon by hand, or that cannot reach the admin. */
function strangerOf(end) {
  const name = visible(end.peerName).trim() || visible(end.peerAddress);
  return { id: end.peerId, name, live: false, ends: new Map(), status: 'not registered', tone: 'idle' };
}

function linkOf(a, b) {
  const near = a.ends.get(b.id);
  const far = b.ends.get(a.id);
  const ends = [near, far].filter(Boolean);
  // Two gateways with a lease should be joined, so the lack of a link is shown too.
  if (!(a.live && b.live) && ends.length === 0) {
    return [];
  }
  const up = ends.length > 0 && ends.every((end) => end.up);
  const loss = Math.max(0, ...ends.map((end) => end.lossRatio));
  const paused = [a, b].some((site) => site.daemon?.state === 'PAUSED');
  const [status, tone] =
    paused ? ['paused', 'idle'] : !up ? ['down', 'bad'] : loss >= LOSSY ? ['lossy', 'warn'] : ['up', 'good'];
  const none = { bytesPerSecond: 0, messagesPerSecond: 0 };
  const forth = near?.sent ?? far?.received ?? none;
  const back = near?.received ?? far?.sent ?? none;
  const bytesPerSecond = forth.bytesPerSecond + back.bytesPerSecond;
  return { id: `${a.id}-${b.id}`, a, b, end: ends[0], up, loss, status, tone, forth, back, bytesPerSecond };
}

export function networkOf(daemons) {
  const known = new Map(daemons.map((daemon) => [daemon.id, siteOf(daemon)]));
  for (const end of daemons.flatMap((daemon) => daemon.links)) {
    if (end.up && !known.has(end.peerId)) {
      known.set(end.peerId, strangerOf(end));
    }
  }
  const sites = [...known.values()].sort((a, b) => byName(a.name, b.name) || byName(a.id, b.id));
  const links = sites.flatMap((a, index) => sites.slice(index + 1).flatMap((b) => linkOf(a, b)));
  return { sites, links };
}

/** Returns the worst that there is to say, and its tone. */
export function verdictOf({ sites, links }) {
  const troubles = [
    [sites, 'lost', 'gateway', 'bad'],
    [links, 'down', 'link', 'bad'],
    [sites, 'late', 'gateway', 'warn'],
    [sites, 'paused', 'gateway', 'warn'],
    [links, 'lossy', 'link', 'warn'],
  ].flatMap(([items, status, noun, tone]) => {
    const count = items.filter((item) => item.status === status).length;
    return count ? { text: `${count} ${noun}${count > 1 ? 's' : ''} ${status}`, tone } : [];
  });
  if (troubles.length) {
    return { text: troubles.map((trouble) => trouble.text).join(' · '), tone: troubles[0].tone };
  }
  return links.length ? { text: 'All links up', tone: 'good' } : { text: 'No links yet', tone: 'idle' };
}
