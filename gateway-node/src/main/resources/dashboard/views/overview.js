import { api } from '../parts/api.js';
import { button, heading } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { select } from '../parts/form.js';
import { about, count, duration, number } from '../parts/format.js';
import { live } from '../parts/live.js';
import { remember } from '../parts/place.js';
import { bars, chart, line } from './chart.js';
import { howToEnrol, invite } from './enrol.js';
import { topology } from './topology.js';

const PERIODS = [['5', 'Last 5 minutes'], ['60', 'Last hour'], ['360', 'Last 6 hours'], ['1440', 'Last day']];

export function overview(summary, query) {
  const period = select({ 'aria-label': 'Period', onchange }, PERIODS, query.get('minutes') ?? '60');
  const traffic = live(() => api('traffic', { minutes: Number(period.value) }), charts);
  function onchange() {
    remember({ minutes: period.value });
    traffic.refresh();
  }
  return [
    heading('Overview', 'Your gateways, the devices on each, and the calls through this one.', period, button('Add a device', () => invite(summary), '.primary')),
    h('div.overview',
      live(() => api('fleet'), (fleet) => [health(fleet), topology(fleet), fleet.devices.every((device) => device.name === 'local') && howToEnrol(summary)]),
      traffic),
  ];
}

function health({ gateways, devices }) {
  const inState = (state) => devices.filter((device) => device.state === state).length;
  const up = gateways.filter((gateway) => gateway.state === 'up').length;
  const tile = (title, figure, tone, state) =>
    h(state ? 'a.tile' : 'div.tile', { href: state && `#/devices?state=${state}` }, h(`span.status.${tone}`, title), h('strong', figure));
  return h('div.tiles',
    tile('Gateways up', `${up} of ${gateways.length}`, up < gateways.length ? 'bad' : 'good'),
    tile('Devices online', `${number(inState('online'))} of ${number(devices.length)}`, 'good', 'online'),
    tile('Degraded', number(inState('degraded')), inState('degraded') ? 'warn' : 'plain', 'degraded'),
    tile('Offline', number(inState('offline')), 'plain', 'offline'));
}

function charts({ step_seconds: step, total, points }) {
  const time = (millis) => (millis == null ? '–' : duration(millis));
  const perMinute = (value) => (value * 60) / step;
  const rate = (value) => `${about(value)} a minute`;
  return h('div.charts',
    chart({
      title: 'Call rate', figure: number(total.calls), note: 'calls', points, format: rate,
      layers: [bars('info', (point) => perMinute(point.calls))],
      describe: (point) => count(point.calls, 'call'),
    }),
    chart({
      title: 'Latency', figure: time(total.p50_millis), note: total.calls ? `median, ${time(total.p95_millis)} p95` : 'no calls', points, format: duration,
      layers: [line('faint', (point) => point.p95_millis), line('info', (point) => point.p50_millis)],
      describe: (point) => `median ${time(point.p50_millis)}, p95 ${time(point.p95_millis)}`,
    }),
    chart({
      title: 'Errors', figure: number(total.errors), note: `· ${((100 * total.errors) / (total.calls || 1)).toFixed(1)}% of calls`, points, format: rate,
      layers: [bars('bad', (point) => perMinute(point.errors))],
      describe: (point) => `${point.errors} failed or refused`,
    }));
}
