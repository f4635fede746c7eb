import { h } from './dom.js';

const KINDS = { '+': 'added', '-': 'removed', '@': 'place' };

/** A unified diff, whole. Neighbouring lines of one kind share an element. */
export function diff(text) {
  const runs = [];
  for (const line of text.split('\n')) {
    const kind = KINDS[line[0]] ?? 'same';
    if (runs.at(-1)?.kind !== kind) runs.push({ kind, lines: [] });
    runs.at(-1).lines.push(line);
  }
  return h('pre.diff', runs.map(({ kind, lines }) => h(`span.${kind}`, lines.join('\n'))));
}

const signed = (sign, text) => (text === undefined ? [] : [text.split('\n').map((line) => sign + line).join('\n')]);

/** One text in place of another. Either may be absent. */
export const replacement = (before, after) => diff([...signed('-', before), ...signed('+', after)].join('\n'));
