// Signs in, asks the API once a second, and passes the operator's orders on.

import { panel, pathsFor } from './detail.js';
import { show } from './dom.js';
import { drawMap } from './map.js';
import { networkOf, verdictOf } from './model.js';
import { figures, linkTable, nameOf, pill, refusalTable, siteTable } from './tables.js';

const REFRESH_MS = 1000;
const TIMEOUT_MS = 5000;
const PANEL_PADDING = 32;
const WARNINGS = {
  pause: ['Pause', 'Until you resume it, publishers at every site wait with any message that would cross to or ' +
    'from this one. Nothing is lost, but a send fails after its timeout, 30 s by default.'],
  stop: ['Stop', 'Its process will end, and only someone on its host can start it again.'],
};

const element = (id) => document.getElementById(id);

let network = networkOf([]);
let refusals = {};
let chosen;
let details = [];
let pointer;
let timer;
let refreshes = 0;
let fallbackId;

async function api(path, method = 'GET', body = undefined) {
  const response = await fetch(`api/v1/${path}`, {
    method,
    headers: { 'X-FJM2-Request': '1', 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const type = response.headers.get('Content-Type') ?? '';
  if (!response.ok) {
    const message = type.startsWith('text/plain') ? await response.text() : `HTTP ${response.status}`;
    throw Object.assign(new Error(message), { status: response.status });
  }
  return type.startsWith('application/json') ? response.json() : undefined;
}

const explain = (error) => (error.status ? error.message : 'The admin does not answer.');

function setProblem(text) {
  element('problem').hidden = !text;
  show(element('problem'), text);
}

function setSignedIn(signedIn) {
  element('console').hidden = element('sign-out').hidden = element('verdict').hidden = !signedIn;
  element('login').hidden = signedIn;
  if (!signedIn) {
    element('confirm').close();
    element('password').focus();
  }
}

/** The address names the choice, so that it can be bookmarked. Without one, take the busiest link. */
function choose({ sites, links }) {
  const find = (id) => [...links, ...sites].find((item) => item.id === id);
  if (!find(fallbackId)?.bytesPerSecond) {
    fallbackId = ([...links].sort((a, b) => b.bytesPerSecond - a.bytesPerSecond)[0] ?? sites[0])?.id;
  }
  return find(location.hash.slice(1)) ?? find(fallbackId);
}

function drawPanel() {
  const width = element('detail').clientWidth - PANEL_PADDING - 1; // The width may have been rounded up.
  show(element('detail'), panel(chosen, details, { width, pointer, links: network.links }));
}

function draw() {
  const verdict = verdictOf(network);
  show(element('verdict'), pill({ status: verdict.text, tone: verdict.tone }));
  const refused = refusalTable(refusals, network);
  element('refused').hidden = !refused;
  show(element('refusals'), refused);
  element('welcome').hidden = Boolean(chosen);
  element('network').hidden = !chosen;
  if (chosen && !element('console').hidden) {
    show(element('figures'), figures(network, refusals));
    show(element('sites'), siteTable(network, chosen.id));
    show(element('links'), linkTable(network, chosen.id));
    drawPanel();
    drawMap(element('map'), network, chosen.id);
  }
}

async function load() {
  const overview = await api('daemons');
  const loaded = networkOf(overview.daemons);
  const choice = choose(loaded);
  // A link can end between the two requests.
  const fetchDetail = (path) => path && api(path).catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  const answers = await Promise.all((choice ? pathsFor(choice) : []).map(fetchDetail));
  return [loaded, overview.refusals, choice, answers.map((answer) => answer || undefined)];
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++refreshes;
  const { state, error } = await load().then((state) => ({ state }), (error) => ({ error }));
  if (mine !== refreshes) {
    return;
  }
  const signedOut = error?.status === 401;
  const stale = Boolean(error) && !signedOut;
  document.body.classList.toggle('stale', stale);
  setProblem(stale ? `${explain(error)} Links keep running without it. Trying again…` : '');
  if (signedOut) {
    setSignedIn(false);
    return;
  }
  if (!document.hidden) {
    timer = setTimeout(refresh, REFRESH_MS);
  }
  if (state) {
    [network, refusals, chosen, details] = state;
    setSignedIn(true);
    draw();
  }
}

/** Asks, and runs the action if the operator agrees. */
function ask(title, text, yes, action) {
  show(element('confirm-title'), title);
  show(element('confirm-text'), text);
  show(element('confirm-yes'), yes ?? '');
  element('confirm-yes').hidden = !yes;
  element('confirm-yes').onclick = () => {
    element('confirm').close();
    action();
  };
  show(element('confirm-no'), yes ? 'Cancel' : 'Close');
  element('confirm').showModal();
}

function change(path, method) {
  api(path, method).then(refresh, (error) => ask('That did not work', explain(error)));
}

function order(what, id) {
  const send = () => change(`daemons/${id}/${what}`, 'POST');
  if (what in WARNINGS) {
    const [verb, warning] = WARNINGS[what];
    ask([`${verb} `, nameOf(network.sites.find((site) => site.id === id).name), '?'], warning, verb, send);
  } else {
    send();
  }
}

element('console').addEventListener('click', ({ target }) => {
  const { order: what, site, select } = target.closest('[data-order], [data-select]')?.dataset ?? {};
  if (what) {
    order(what, site);
  } else if (select) {
    location.hash = select;
    element('detail').scrollIntoView({ block: 'nearest' });
  }
});

for (const type of ['pointermove', 'pointerleave']) {
  element('detail').addEventListener(type, ({ target, clientX }) => {
    const plot = target.closest('[data-chart]');
    if (plot || pointer) {
      pointer = plot && { title: plot.dataset.chart, x: clientX - plot.getBoundingClientRect().left };
      drawPanel();
    }
  });
}

element('login').addEventListener('submit', async (event) => {
  event.preventDefault();
  try {
    await api('session', 'POST', { password: element('password').value });
    element('password').value = '';
    show(element('login-problem'));
    refresh();
  } catch (error) {
    show(element('login-problem'), explain(error));
    element('password').select();
  }
});

element('sign-out').addEventListener('click', () => change('session', 'DELETE'));
element('confirm-no').addEventListener('click', () => element('confirm').close());
document.addEventListener('visibilitychange', refresh);
window.addEventListener('hashchange', refresh);
window.addEventListener('resize', draw);
show(element('own-url'), new URL('.', location.href).href.replace(/\/$/, ''));
refresh();
