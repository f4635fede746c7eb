// Keeps a part of the page current.

import { failureNotice } from './controls.js';
import { h, show } from './dom.js';

/**
 * Shows `render(await load())`, and again every few seconds while the page is in view. After a
 * failure it keeps the last picture, under the reason. `refresh` loads now, and `redraw` only draws.
 */
export function live(load, render, seconds = 3) {
  const notice = h('div.slot');
  const content = h('div.stack', h('p.muted.loading', 'Loading…'));
  const element = h('div.stack', notice, content);
  let data, timer;
  let latest = 0;

  const redraw = () => data !== undefined && show(content, render(data));

  async function refresh() {
    const turn = ++latest;
    clearTimeout(timer);
    const [result] = await Promise.allSettled([load()]);
    if (turn !== latest) return;
    timer = setTimeout(tick, seconds * 1000);
    show(notice, result.reason && failureNotice(result.reason));
    data = result.value ?? data;
    if (data === undefined) show(content);
    redraw();
  }

  function tick() {
    if (!element.isConnected) return;
    if (document.hidden) timer = setTimeout(tick, 500);
    else refresh();
  }

  refresh();
  return Object.assign(element, { refresh, redraw });
}
