// Numbers and times as people read them.

const rounded = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const two = (value) => String(value).padStart(2, '0');

export const number = (value) => value.toLocaleString('en');
export const about = (value) => rounded.format(value);
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
export const gibibytes = (bytes) => `${about(bytes / 2 ** 30)} GiB`;

export function duration(millis) {
  const units = [[86_400_000, 'd'], [3_600_000, 'h'], [60_000, 'min'], [1000, 's']];
  const [size, unit] = units.find(([least]) => millis >= least) ?? [1, 'ms'];
  return `${size > 1000 ? Math.floor(millis / size) : about(millis / size)} ${unit}`;
}

export function ago(time) {
  const millis = Date.now() - new Date(time);
  return millis < 60_000 ? 'just now' : `${duration(millis)} ago`;
}

export function clock(time) {
  const date = new Date(time);
  return [date.getHours(), date.getMinutes(), date.getSeconds()].map(two).join(':');
}

export function day(time) {
  const date = new Date(time);
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].map(two).join('-');
}

export const moment = (time) => `${day(time)} ${clock(time)}`;

/** `timed_out` as "Timed out". */
export const words = (name) => name[0].toUpperCase() + name.slice(1).toLowerCase().replaceAll('_', ' ');

export const pairs = (labels) => Object.entries(labels).map(([key, value]) => `${key}=${value}`);

export const split = (text) => text.split(/[\s,]+/).filter(Boolean);
