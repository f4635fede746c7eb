// Applies the theme that was chosen in this browser.

const NAME = 'fleetbridge-theme';

export const theme = () => localStorage.getItem(NAME) ?? 'system';

export function chooseTheme(name) {
  localStorage.setItem(NAME, name);
  document.documentElement.dataset.theme = name;
}

document.documentElement.dataset.theme = theme();
