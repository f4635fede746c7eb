// Where in the console the owner is: `#/view/part?query`. A view keeps its filters in the query,
// so that a link or a reload brings them back.

export function place() {
  const url = new URL(`http://console/${location.hash.replace(/^#\/*/, '')}`);
  return { path: url.pathname.split('/').filter(Boolean), query: url.searchParams };
}

export function remember(fields) {
  const query = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  history.replaceState(null, '', `#/${place().path.join('/')}${query && '?'}${query}`);
}
