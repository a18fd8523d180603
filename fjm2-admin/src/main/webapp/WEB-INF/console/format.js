// Figures and names as people read them.

const digits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

function scaled(value, step, units) {
  let index = 0;
  for (; value >= 999.5 && index < units.length - 1; index++) {
    value /= step;
  }
  return `${digits.format(value)} ${units[index]}`;
}

export const bitRate = (bytesPerSecond) =>
  scaled(bytesPerSecond * 8, 1000, ['bit/s', 'kbit/s', 'Mbit/s', 'Gbit/s']);
export const bytes = (value) => scaled(value, 1024, ['B', 'KiB', 'MiB', 'GiB', 'TiB']);
export const time = (seconds) => (seconds === 0 ? '0 ms' : scaled(seconds * 1e6, 1000, ['µs', 'ms', 's']));
export const percent = (ratio) => `${digits.format(Math.round(ratio * 1e4) / 100)}%`;
export const count = (value) => (value < 10 ? digits.format(Math.round(value * 10) / 10) : whole.format(value));

export function duration(seconds) {
  const [size, unit] = [[86400, 'd'], [3600, 'h'], [60, 'min']].find(([size]) => seconds >= 2 * size) ?? [1, 's'];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** Shows control characters and those that would turn text backwards, and trims towers of accents. */
export const visible = (text) =>
  text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, '\uFFFD').replace(/(\p{M}{4})\p{M}+/gu, '$1');
