// Each gateway with its shards, and the devices whose links it holds.

import { badges, status, toneOf } from '../parts/controls.js';
import { h } from '../parts/dom.js';
import { count, words } from '../parts/format.js';
import { icon } from '../parts/icons.js';

/** With more than this, a device is a square without its name. */
const MAX_NAMED = 24;
const MAX_SQUARES = 1200;

export function topology({ gateways, shards, devices }) {
  const holders = Map.groupBy(devices, (device) => device.gateway);
  const keeperOf = (device) => gateways.find((gateway) => device.shard in gateway.shards)?.name;
  const away = holders.get(undefined);
  return h('div.card.topology',
    gateways.map((gateway) => branch(gateway.name, gatewayBox(gateway, shards, gateways.length > 1), holders.get(gateway.name) ?? [], `gateway:${gateway.name}`, keeperOf)),
    away && branch('', h('div.hub.away', h('h3', 'Not connected'), h('small', count(away.length, 'device'))), away, 'gateway:none', keeperOf));
}

function gatewayBox(gateway, shardCount, isOneOfSeveral) {
  const cell = (_, shard) => h(shard in gateway.shards ? 'i.held' : 'i', { title: `Shard ${shard}` });
  return h('div.hub',
    h('div.span', h('h3', icon('gateway'), gateway.name, isOneOfSeveral && gateway.self && badges(['this one'], 'info')), status(gateway.state)),
    h('div.shards', { 'aria-hidden': 'true' }, Array.from({ length: shardCount }, cell)),
    h('small.span', h('span', gateway.device_address), h('span', count(Object.keys(gateway.shards).length, 'shard'))));
}

function branch(key, hub, devices, search, keeperOf) {
  const link = (device) => {
    const keeper = keeperOf(device);
    return { href: `#/devices/${device.name}`, 'data-key': device.name, title: `${device.name}: ${device.state}, shard ${device.shard}${keeper ? ` on ${keeper}` : ''}` };
  };
  const named = (device) => h('a.leaf', link(device), status(device.state, device.name), h('small', `${words(device.state)} · shard ${device.shard}`));
  const square = (device) => h(`a.${toneOf(device.state)}`, { ...link(device), tabindex: -1 });
  return h('div.branch', { 'data-key': key }, hub,
    devices.length > MAX_NAMED
      ? h('div.crowd', h('a', { href: `#/devices?q=${search}` }, count(devices.length, 'device')), h('div.squares', { 'aria-hidden': 'true' }, devices.slice(0, MAX_SQUARES).map(square)))
      : h('div.leaves', devices.length ? devices.map(named) : h('p.muted', 'No device is connected here.')));
}
